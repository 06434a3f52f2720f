#include "storage/s3_url.hpp"

#include <algorithm>
#include <array>
#include <cctype>

#include "base/fail.hpp"
#include "base/printable.hpp"
#include "base/spelling.hpp"

namespace finetooth {
namespace {

constexpr auto npos = std::string_view::npos;

std::string scheme_of(std::string_view path) {
  const auto end = std::ranges::find_if_not(path, [](unsigned char c) { return std::isalnum(c); });
  const std::size_t size = end - path.begin();
  return path.substr(size).starts_with("://") ? lower_case(path.substr(0, size)) : "";
}

bool has_secret_query(std::string_view key) {
  const std::size_t query = key.find('?');
  if (query == npos) return false;
  constexpr std::array parameters = {"signature=",  "credential=", "token=",     "secret=",
                                     "secret_key=", "secretkey=",  "access_key", "accesskey"};
  const std::string lower = lower_case(key.substr(query));
  return std::ranges::any_of(parameters, [&](const char* it) { return lower.contains(it); });
}

}  // namespace

bool is_url(std::string_view path) {
  const std::string scheme = scheme_of(path);
  return !scheme.empty() && scheme != "file";
}

S3Url S3Url::parse(std::string_view url) {
  const std::string scheme = scheme_of(url);
  // Hadoop and Spark write s3a and s3n.
  if (scheme != "s3" && scheme != "s3a" && scheme != "s3n") {
    fail(ErrorKind::usage,
         "cannot read {}:// URLs: use s3://BUCKET/KEY, with AWS_ENDPOINT_URL for another store",
         scheme);
  }
  const std::string_view rest = url.substr(scheme.size() + 3);
  const std::string_view bucket = rest.substr(0, rest.find('/'));
  const std::string_view key = rest.substr(std::min(rest.size(), bucket.size() + 1));
  // A secret may hold a slash, which puts the @ beyond the bucket.
  if (has_secret_query(rest) || (bucket.find_first_of(":@") != npos && rest.contains('@'))) {
    fail(ErrorKind::usage,
         "a URL holds credentials, which reports would repeat: set AWS_ACCESS_KEY_ID and "
         "AWS_SECRET_ACCESS_KEY, or AWS_PROFILE, instead");
  }
  if (bucket.contains(':')) {
    fail(ErrorKind::usage, "s3:// is followed by a bucket; a host belongs in AWS_ENDPOINT_URL");
  }
  const auto is_allowed = [](unsigned char c) {
    return std::isalnum(c) != 0 || c == '.' || c == '-' || c == '_';
  };
  if (bucket.empty() || !std::ranges::all_of(bucket, is_allowed)) {
    fail(ErrorKind::usage, "'{}' is not the name of a bucket", printable(bucket));
  }
  return {std::string(bucket), std::string(key)};
}

}  // namespace finetooth
