"""A real Slurm of one node, run by the current user on loopback, with all its state in a folder."""

import contextlib
import getpass
import ipaddress
import os
import shutil
import socket
import subprocess
import time

from support.minio import free_port

SEARCH_PATH = os.environ["PATH"] + ":/usr/sbin"
PATIENCE_SECONDS = 180

# Told not to listen on every address, the daemons take that of the machine's name.
CONFIGURATION = """
ClusterName=test
SlurmctldHost={name}({address})
SlurmctldPort={controller_port}
SlurmdPort={node_port}
CommunicationParameters=NoInAddrAny,NoCtldInAddrAny
SlurmUser={user}
SlurmdUser={user}
AuthType=auth/munge
AuthInfo=socket={folder}/munge.socket
StateSaveLocation={folder}/state
SlurmdSpoolDir={folder}/spool
SlurmctldPidFile={folder}/slurmctld.pid
SlurmdPidFile={folder}/slurmd.pid
MailProg=/bin/true
MpiDefault=none
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SchedulerParameters=batch_sched_delay=0,sched_interval=1
SlurmdParameters=config_overrides
KillWait=5
NodeName={name} NodeAddr={address} CPUs=8 RealMemory=16384
PartitionName=all Nodes=ALL Default=YES State=UP
"""


def address():
    return socket.gethostbyname(socket.gethostname())


def obstacle():
    """Why Slurm cannot be tried here, if it cannot."""
    programs = ("munged", "slurmctld", "slurmd", "sbatch")
    if not all(shutil.which(program, path=SEARCH_PATH) for program in programs):
        return "needs Debian's munge, slurmctld, slurmd and slurm-client"
    if not ipaddress.ip_address(address()).is_loopback:
        return "the machine's name is not that of a loopback address"
    return None


def wait_until(condition):
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not condition():
        assert time.monotonic() < deadline, "Slurm took too long"
        time.sleep(0.2)


class Slurm:
    def __init__(self, folder):
        self.folder = folder
        self.daemons = []
        # Nothing of a real cluster's settings may reach this one.
        self.env = {
            name: value
            for name, value in os.environ.items()
            if not name.startswith(("SLURM", "SBATCH", "SQUEUE", "SINFO", "SCANCEL"))
        } | {"PATH": SEARCH_PATH, "SLURM_CONF": str(folder / "slurm.conf")}

    def run(self, *command, env=None, **options):
        done = subprocess.run(
            list(map(str, command)),
            env=self.env | (env or {}),
            capture_output=True,
            text=True,
            timeout=PATIENCE_SECONDS,
            **options,
        )
        assert done.returncode == 0, f"{command}: {done.stderr}"
        return done.stdout

    def wait_for_all_jobs(self):
        wait_until(lambda: not self.run("squeue", "--noheader"))

    @contextlib.contextmanager
    def daemon(self, *command, is_ready):
        log = self.folder / f"{command[0]}.log"
        with (
            log.open("w") as output,
            subprocess.Popen(command, env=self.env, stdout=output, stderr=output) as process,
        ):
            try:
                wait_until(lambda: process.poll() is not None or is_ready())
                assert process.poll() is None, log.read_text()
                self.daemons.append(process)
                yield
            finally:
                process.terminate()


@contextlib.contextmanager
def running_slurm(folder):
    slurm = Slurm(folder)
    (folder / "slurm.conf").write_text(
        CONFIGURATION.format(
            name=socket.gethostname().partition(".")[0],
            address=address(),
            controller_port=free_port(),
            node_port=free_port(),
            user=getpass.getuser(),
            folder=folder,
        )
    )
    for name in ("state", "spool"):
        (folder / name).mkdir()
    key, munge_socket = folder / "munge.key", folder / "munge.socket"
    slurm.run("mungekey", "--keyfile", key)

    with (
        slurm.daemon(
            *("munged", "--foreground", f"--key-file={key}", f"--socket={munge_socket}"),
            *(f"--pid-file={folder}/munge.pid", f"--seed-file={folder}/munge.seed"),
            is_ready=munge_socket.exists,
        ),
        slurm.daemon("slurmctld", "-D", is_ready=(folder / "state" / "clustername").exists),
        slurm.daemon("slurmd", "-D", is_ready=lambda: "idle" in slurm.run("sinfo")),
    ):
        try:
            yield slurm
        finally:
            slurm.run("scancel", "--user", getpass.getuser())
            slurm.wait_for_all_jobs()
