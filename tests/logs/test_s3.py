import gzip

import pytest

from logs.runs import all_words, column, lines_of, ranked_words


@pytest.mark.parametrize("split_size", ["16M", "40K"])
@pytest.mark.threads
def test_objects_read_as_files_do(bucket, dump, split_size):
    data = dump.read_bytes()
    small = {f"c/{n:03}.log": b"line %d\n" % n for n in range(50)}
    bucket.put({"a.log": data, "b.log.gz": gzip.compress(data), "c/empty.log": b"", **small})
    everything = data + data + b"".join(small.values())
    flags = [bucket.url, "--split-size", split_size]
    assert all_words(*flags, env=bucket.env) == ranked_words(everything)
    assert column("line", "show", *flags, env=bucket.env) == lines_of(everything)
    assert sum(column("count", "count", *flags, "--by", "pid", env=bucket.env)) == len(
        lines_of(everything)
    )
