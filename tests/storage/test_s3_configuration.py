import json

import pytest
from support.minio import ACCESS_KEY, HOST, SECRET_KEY, aws_variables, running_minio
from support.proxy import Proxy, Reply, self_signed
from support.shards import shard

NO_KEYS = {"AWS_ACCESS_KEY_ID": "", "AWS_SECRET_ACCESS_KEY": ""}
KEYS = f"aws_access_key_id = {ACCESS_KEY}\naws_secret_access_key = {SECRET_KEY}\n"


@pytest.fixture
def filled(bucket):
    bucket.put({"a.parquet": shard()})
    return bucket


def refusal(bucket, *args, **options):
    (line,) = bucket.run("audit", *args, status=2, **options).stderr.splitlines()
    return line


def profile_variables(folder, config, credentials):
    (folder / "config").write_text(config)
    (folder / "credentials").write_text(credentials)
    return NO_KEYS | {
        "AWS_PROFILE": "work",
        "AWS_CONFIG_FILE": str(folder / "config"),
        "AWS_SHARED_CREDENTIALS_FILE": str(folder / "credentials"),
    }


@pytest.mark.parametrize("path", ["", "/a.parquet", "/*/*.parquet"])
def test_a_missing_bucket_and_bad_credentials_are_one_line(filled, path):
    assert "the bucket absent does not exist" in refusal(filled, f"s3://absent{path}")
    for variable in NO_KEYS:
        line = refusal(filled, filled.url + path, env={variable: "mistyped"})
        assert "refused the credentials" in line
        assert "mistyped" not in line


def test_missing_credentials_and_profiles_are_named(filled):
    assert "--anonymous" in refusal(filled, filled.url, env=NO_KEYS)
    assert "profile 'absent'" in refusal(filled, filled.url, env={"AWS_PROFILE": "absent"})
    assert "AWS_MAX_ATTEMPTS" in refusal(filled, filled.url, env={"AWS_MAX_ATTEMPTS": "many"})
    assert not filled.proxy.requests


@pytest.mark.parametrize(
    "url",
    [
        "s3://KEY:hunter2@bucket/a",
        "s3a://KEY:hunter2/more@bucket/a",
        "s3://bucket/a?X-Amz-Signature=hunter2",
        "s3://bucket/a?secret_key=hunter2",
        "https://KEY:hunter2@127.0.0.1:1/a",
    ],
)
def test_a_url_with_credentials_is_refused_and_not_repeated(bucket, url):
    for line in refusal(bucket, url), refusal(bucket, "--files-from", "-", input=url):
        assert "hunter2" not in line
        assert "AWS_" in line
    assert not bucket.proxy.requests


def test_anonymous(filled):
    assert "AccessDenied" in refusal(filled, filled.url, "--anonymous")
    statement = {
        "Effect": "Allow",
        "Principal": {"AWS": ["*"]},
        "Action": ["s3:GetObject", "s3:ListBucket"],
        "Resource": [f"arn:aws:s3:::{filled.name}", f"arn:aws:s3:::{filled.name}/*"],
    }
    policy = json.dumps({"Version": "2012-10-17", "Statement": [statement]})
    filled.minio.client.put_bucket_policy(Bucket=filled.name, Policy=policy)
    assert filled.audit(filled.url, "--anonymous")["a.parquet"]["rows"] == 3
    assert not any("authorization" in request.headers for request in filled.proxy.requests)


def test_keys_from_a_profile(filled, tmp_path):
    env = profile_variables(tmp_path, "", f"[work]\n{KEYS}")
    assert filled.audit(filled.url, env=env)["a.parquet"]["rows"] == 3


def test_keys_from_a_process(filled, tmp_path):
    keys = {"Version": 1, "AccessKeyId": ACCESS_KEY, "SecretAccessKey": SECRET_KEY}
    (tmp_path / "keys").write_text(json.dumps(keys))
    config = f"[profile work]\ncredential_process = cat {tmp_path / 'keys'}\n"
    assert filled.audit(filled.url, env=profile_variables(tmp_path, config, ""))


def test_a_profile_that_assumes_a_role(filled, tmp_path):
    config = (
        "[profile work]\nrole_arn = arn:aws:iam::123456789012:role/audit\nsource_profile = me\n"
    )
    env = profile_variables(tmp_path, config, f"[me]\n{KEYS}")
    assert filled.audit(filled.url, env=env)["a.parquet"]["rows"] == 3
    assert "x-amz-security-token" in filled.proxy.downloads[0].headers

    env = profile_variables(tmp_path, config, f"[me]\n{KEYS.replace(SECRET_KEY, 'mistyped')}")
    assert "could not assume the role" in refusal(filled, filled.url, env=env)


def test_profiles_that_lead_in_a_circle(filled, tmp_path):
    config = "".join(
        f"[profile {name}]\nrole_arn = arn:aws:iam::123456789012:role/a\nsource_profile = {other}\n"
        for name, other in (("work", "me"), ("me", "work"))
    )
    env = profile_variables(tmp_path, config, "")
    assert "more than 8 roles" in refusal(filled, filled.url, env=env)


def test_the_endpoint_for_s3_wins_over_the_general_one(filled):
    env = {
        "AWS_ENDPOINT_URL": "http://127.0.0.1:1",
        "AWS_ENDPOINT_URL_S3": filled.env["AWS_ENDPOINT_URL"],
    }
    assert filled.audit(filled.url, env=env)["a.parquet"]["rows"] == 3


def test_the_bucket_in_the_host_name_as_on_aws(filled, tmp_path):
    filled.put({"a b/c+d.parquet": shard()})
    config = "[profile work]\ns3 =\n  addressing_style = virtual\n"
    env = profile_variables(tmp_path, config, f"[work]\n{KEYS}")
    env |= {"AWS_ENDPOINT_URL": f"http://localhost:{filled.proxy.port}", "no_proxy": "localhost"}
    assert [row["rows"] for row in filled.audit(filled.url, env=env).values()] == [3, 3]
    assert all(it.headers["host"].startswith(filled.name) for it in filled.proxy.requests)


def test_a_store_in_another_region(bucket, tmp_path):
    with running_minio(tmp_path, "eu-west-1") as minio:
        minio.client.create_bucket(Bucket="far")
        minio.put("far", {"a.parquet": shard()})
        for path in "s3://far", "s3://far/a.parquet":
            (row,) = bucket.audit(path, env=aws_variables(minio.port)).values()
            assert row["rows"] == 3


def test_a_redirect_to_the_region_of_the_bucket(filled):
    moved = Reply(301, headers="x-amz-bucket-region: us-east-1\r\n")
    filled.proxy.intercept = lambda it: (
        moved if "eu-west-1" in it.headers["authorization"] else None
    )
    assert filled.audit(filled.url, env={"AWS_REGION": "eu-west-1"})["a.parquet"]["rows"] == 3
    assert len(filled.proxy.requests) == 3


def test_tls_trusts_only_the_bundle(filled, tmp_path):
    self_signed(tmp_path, "other")
    with Proxy(filled.minio.port, tls=self_signed(tmp_path, "store")) as proxy:

        def trusting(bundle, host=HOST):
            url = f"https://{host}:{proxy.port}"
            return {"AWS_ENDPOINT_URL": url, "AWS_CA_BUNDLE": bundle, "AWS_MAX_ATTEMPTS": "1"}

        for env in trusting(""), trusting("other.pem"), trusting("store.pem", "localhost"):
            assert "certificate" in refusal(filled, filled.url, env=env, cwd=tmp_path)
        assert "CA bundle" in refusal(filled, filled.url, env=trusting("absent.pem"), cwd=tmp_path)
        assert not proxy.requests
        rows = filled.audit(filled.url, env=trusting("store.pem"), cwd=tmp_path)
        assert rows["a.parquet"]["rows"] == 3
