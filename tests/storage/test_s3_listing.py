import re

import pytest
from botocore.auth import S3SigV4Auth
from botocore.awsrequest import AWSRequest
from botocore.credentials import Credentials
from support.minio import ACCESS_KEY, SECRET_KEY
from support.proxy import Reply, refusal
from support.shards import shard

TREE = ["t/_day=3/a.parquet", "t/day=1/a.parquet", "t/day=1/b.pq", "t/day=2/x/a.parquet"]
SKIPPED = ["t/_SUCCESS", "t/_temporary/0/a.parquet", "t/day=1_$folder$", "t/notes.txt"]


def distinct_shards(keys):
    return {key: shard(1 + number % 7) for number, key in enumerate(keys)}


def signature_by_botocore(request):
    headers = request.headers
    signed = re.search("SignedHeaders=([^,]*)", headers["authorization"])[1].split(";")
    url = f"http://{headers['host']}{request.target}"
    copy = AWSRequest(request.method, url, {name: headers[name] for name in signed})
    copy.context["timestamp"] = headers["x-amz-date"]
    signer = S3SigV4Auth(Credentials(ACCESS_KEY, SECRET_KEY), "s3", "us-east-1")
    return signer.signature(signer.string_to_sign(copy, signer.canonical_request(copy)), copy)


@pytest.mark.threads
def test_prefixes_and_globs(bucket):
    bucket.put(dict.fromkeys([*TREE, *SKIPPED, "t2/a.parquet"], shard()) | {"t/empty/": b""})
    for path, expected in {
        "t": TREE,
        "t/": TREE,
        "t/**": TREE,
        "t/**/*.parquet": [TREE[0], TREE[1], TREE[3]],
        "t/day=*/*.parquet": [TREE[1]],
        "t/day={2,3}": [TREE[3]],
        "t?/a.parquet": ["t2/a.parquet"],
        "t/notes.txt": ["t/notes.txt"],
        "": [*TREE, "t2/a.parquet"],
    }.items():
        assert list(bucket.audit(f"{bucket.url}/{path}")) == expected, path
    twice = bucket.audit(f"s3a://{bucket.name}/t", f"{bucket.url}/{TREE[1]}", "--exclude", "day=2")
    assert list(twice) == TREE[:3]


def test_awkward_keys(bucket):
    names = [
        "a b",
        "a+b",
        "a:b",
        "a%3Ab",
        "é€😀",
        "a&b<c>",
        "a#b?c",
        "x[1]",
        "x1",
        "a\tb",
        "'=,;$@",
    ]
    objects = distinct_shards(f"k {name}/{name}.parquet" for name in names)
    bucket.put(objects)
    listed = bucket.audit(bucket.url)
    assert {key: row["bytes"] for key, row in listed.items() if row["status"] == "ok"} == {
        key: len(content) for key, content in objects.items()
    }
    assert bucket.audit(*(row["file"] for row in listed.values())) == listed


@pytest.mark.parametrize("key", ["a//b.parquet", "/a.parquet", "a/../b.parquet"])
def test_keys_that_look_like_unclean_paths_go_out_unchanged(bucket, key):
    # MinIO cannot hold these, so the proxy plays the store.
    size = len(shard())
    headers = f'ETag: "1"\r\nContent-Range: bytes 0-{size - 1}/{size}\r\n'
    bucket.proxy.intercept = lambda it: Reply(206, shard(), headers) if it.key == key else None
    assert bucket.audit(f"{bucket.url}/{key}")[key]["rows"] == 3
    for request in bucket.proxy.requests:
        assert request.headers["authorization"].endswith(signature_by_botocore(request))


def test_more_keys_than_one_page_holds(bucket):
    flat = [f"flat/{number:04}.parquet" for number in range(1001)]
    after = ["flat0.parquet", "g/a.parquet", "h/i/a.parquet"]
    keys = ["a.parquet", "b/a.parquet", *flat, *after]
    objects = distinct_shards(keys)
    bucket.put(objects)
    assert list(bucket.audit(f"{bucket.url}/flat")) == flat
    assert len(bucket.proxy.downloads) == 1001

    everything = bucket.audit(bucket.url)
    assert {key: row["bytes"] for key, row in everything.items()} == {
        key: len(content) for key, content in objects.items()
    }

    bucket.proxy.requests.clear()
    urls = "\n".join(f"{bucket.url}/{key}" for key in [*keys, "flat/0500.gone"])
    from_list = bucket.audit("--files-from", "-", input=urls, status=2)
    assert from_list.pop("flat/0500.gone")["error"].startswith("vanished")
    assert from_list == everything
    assert len(bucket.proxy.requests) - len(bucket.proxy.downloads) < 30


@pytest.mark.parametrize("others", [1, 20])
def test_a_folder_that_an_empty_object_marks_is_entered(bucket, others):
    keys = [f"{number:02}.parquet" for number in range(others)]
    bucket.put(distinct_shards([*keys, "t/a.parquet"]))

    # MinIO cannot hold both `t` and `t/a.parquet`, as S3 can.
    def list_the_marker(request):
        if request.method == "HEAD" and request.key == "t":
            return Reply(200, headers='ETag: "0"\r\n')
        if not request.is_listing or request.query.get("prefix", "").startswith("t/"):
            return None
        sizes = {key: len(content) for key, content in distinct_shards(keys).items()} | {"t": 0}
        head = bucket.minio.client.head_object
        tags = {key: head(Bucket=bucket.name, Key=key)["ETag"] for key in keys}
        contents = "".join(
            f"<Contents><Key>{key}</Key><Size>{size}</Size>"
            f"<ETag>{tags.get(key, 0)}</ETag></Contents>"
            for key, size in sizes.items()
        )
        return Reply(200, f"<ListBucketResult>{contents}</ListBucketResult>".encode())

    bucket.proxy.intercept = list_the_marker
    named = [f"{bucket.url}/{key}" for key in [*keys, "t"]]
    assert list(bucket.audit(*named)) == [*keys, "t/a.parquet"]


def test_named_objects_need_no_right_to_list(bucket):
    keys = [f"{number:02}.parquet" for number in range(20)]
    bucket.put(distinct_shards(keys))
    bucket.proxy.intercept = lambda it: refusal(403, "AccessDenied") if it.is_listing else None
    assert list(bucket.audit(*(f"{bucket.url}/{key}" for key in keys))) == keys


def test_a_prefix_that_cannot_be_listed_makes_the_scan_incomplete(bucket):
    bucket.put(distinct_shards(["a/1.parquet", "b/1.parquet"]))
    bucket.proxy.intercept = lambda it: (
        refusal(403, "AccessDenied") if it.query.get("prefix") == "b/" else None
    )
    done = bucket.run("audit", f"{bucket.url}/*/*.parquet", "--format", "csv", status=2)
    assert f"cannot list {bucket.url}/b/" in done.stderr
    assert "a/1.parquet" in done.stdout


@pytest.mark.parametrize("path", ["absent", "absent/", "*.pq"])
def test_an_empty_match_is_one_line(bucket, path):
    bucket.put({"absent-not/a.parquet": shard()})
    (line,) = bucket.run("audit", f"{bucket.url}/{path}", status=2).stderr.splitlines()
    assert f"no object matches {bucket.url}/{path}" in line
