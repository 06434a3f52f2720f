#include "storage/aws_setup.hpp"

#include <aws/core/Aws.h>
#include <aws/core/auth/AWSCredentialsProviderChain.h>
#include <aws/core/client/DefaultRetryStrategy.h>
#include <aws/core/config/ConfigAndCredentialsCacheManager.h>
#include <aws/core/config/EndpointResolver.h>
#include <aws/core/platform/Environment.h>
#include <aws/identity-management/auth/STSAssumeRoleCredentialsProvider.h>
#include <aws/sts/STSClient.h>
#include <unistd.h>

#include <charconv>
#include <mutex>

#include "base/fail.hpp"
#include "base/printable.hpp"
#include "storage/aws_http_client.hpp"

namespace finetooth {
namespace {

using Aws::Client::ClientConfiguration;
using Aws::Environment::GetEnv;
using Credentials = std::shared_ptr<Aws::Auth::AWSCredentialsProvider>;

constexpr int default_attempts = 10;
constexpr int default_timeout_seconds = 10;
constexpr int most_chained_roles = 8;

/// Never shut down: pyarrow may be using the same copy of the SDK.
void start_sdk() {
  static std::once_flag started;
  std::call_once(started, [] { Aws::InitAPI({}); });
  // A long-lived process may have changed them since.
  Aws::Config::ReloadCachedConfigFile();
  Aws::Config::ReloadCachedCredentialsFile();
}

std::string profile_value(const std::string& profile, const std::string& key) {
  const std::string value = Aws::Config::GetCachedCredentialsProfile(profile).GetValue(key);
  return value.empty() ? Aws::Config::GetCachedConfigValue(profile, key) : value;
}

std::string setting(const char* variable, const std::string& profile, const std::string& key) {
  const std::string value = GetEnv(variable);
  return value.empty() ? profile_value(profile, key) : value;
}

int positive_number(const char* name, const std::string& text, int fallback) {
  if (text.empty()) return fallback;
  int number = 0;
  if (std::from_chars(text.data(), text.data() + text.size(), number).ptr !=
          text.data() + text.size() ||
      number < 1) {
    fail(ErrorKind::usage, "{} must be a whole number above 0, not '{}'", name, printable(text));
  }
  return number;
}

void require_profile(const std::string& profile) {
  if (profile != "default" && !Aws::Config::HasCachedConfigProfile(profile) &&
      !Aws::Config::HasCachedCredentialsProfile(profile)) {
    fail(ErrorKind::usage, "the AWS profile '{}' is in neither the config nor the credentials file",
         printable(profile));
  }
}

class StoppableSts final : public Aws::STS::STSClient {
 public:
  StoppableSts(const Credentials& source, const ClientConfiguration& configuration,
               StopSwitch& stop)
      : STSClient(source, configuration) {
    replace_http_client(GetHttpClient(), configuration, stop);
  }
};

/// The SDK's sources for one profile: its keys, process or SSO, then the container or instance.
class ProfileChain final : public Aws::Auth::AWSCredentialsProviderChain {
 public:
  ProfileChain(const ClientConfiguration& configuration, const std::string& profile) {
    auto options = configuration.credentialProviderConfig;
    options.profile = profile;
    options.allowSystemProxy = true;
    const Aws::Auth::DefaultAWSCredentialsProviderChain chain(options);
    for (const Credentials& provider : chain.GetProviders()) {
      if (!std::dynamic_pointer_cast<Aws::Auth::EnvironmentAWSCredentialsProvider>(provider)) {
        AddProvider(provider);
      }
    }
  }
};

/// The SDK's own chain does not assume the role that a profile names.
Credentials credentials_of(const std::string& profile, const ClientConfiguration& configuration,
                           StopSwitch& stop, int depth = 0) {
  require_profile(profile);
  const std::string role = profile_value(profile, "role_arn");
  if (role.empty() || !profile_value(profile, "web_identity_token_file").empty()) {
    return std::make_shared<ProfileChain>(configuration, profile);
  }
  if (depth == most_chained_roles) {
    fail(ErrorKind::usage,
         "the source_profile of '{}' leads in a circle, or through more than {} roles",
         printable(profile), most_chained_roles);
  }
  Credentials source;
  if (const std::string parent = profile_value(profile, "source_profile");
      !parent.empty() && parent != profile) {
    source = credentials_of(parent, configuration, stop, depth + 1);
  } else if (profile_value(profile, "credential_source") == "Environment") {
    source = std::make_shared<Aws::Auth::EnvironmentAWSCredentialsProvider>();
  } else {
    source = std::make_shared<ProfileChain>(configuration, profile);
  }
  ClientConfiguration for_sts = configuration;
  for_sts.endpointOverride =
      Aws::Config::EndpointResolver::EndpointSource("sts", configuration.profileName);
  for_sts.disableExpectHeader = true;
  for_sts.retryStrategy = std::make_shared<Aws::Client::DefaultRetryStrategy>(2);
  const auto assumed = std::make_shared<Aws::Auth::STSAssumeRoleCredentialsProvider>(
      role, profile_value(profile, "role_session_name"), profile_value(profile, "external_id"),
      positive_number("duration_seconds", profile_value(profile, "duration_seconds"), 3600),
      std::make_shared<StoppableSts>(source, for_sts, stop));
  if (assumed->GetAWSCredentials().IsEmpty()) {
    stop.throw_if_stopped();
    fail(ErrorKind::usage, "could not assume the role {} of the AWS profile '{}'", printable(role),
         printable(profile));
  }
  return assumed;
}

}  // namespace

Aws::S3::S3ClientConfiguration load_aws_configuration(unsigned connections) {
  start_sdk();
  // Asking the instance for its region takes seconds elsewhere, and a bucket tells its own.
  Aws::S3::S3ClientConfiguration configuration(
      Aws::Client::ClientConfigurationInitValues{.shouldDisableIMDS = true});
  configuration.disableIMDS = configuration.credentialProviderConfig.imdsConfig.disableImds =
      Aws::Utils::StringUtils::CaselessCompare(GetEnv("AWS_EC2_METADATA_DISABLED").c_str(), "true");
  const std::string profile = configuration.profileName = Aws::Auth::GetConfigProfileName();
  require_profile(profile);
  // The SDK leaves this one uninitialised.
  configuration.credentialProviderConfig.imdsConfig.disableImdsV1 =
      Aws::Utils::StringUtils::CaselessCompare(
          setting("AWS_EC2_METADATA_V1_DISABLED", profile, "ec2_metadata_v1_disabled").c_str(),
          "true");
  if (const std::string region = GetEnv("AWS_REGION"); !region.empty()) {
    configuration.region = region;
  }

  const std::string style = profile_value(profile, "addressing_style");
  const bool is_aws = Aws::Config::EndpointResolver::EndpointSource("s3", profile).empty();
  configuration.useVirtualAddressing = style == "virtual" || (is_aws && style != "path");
  configuration.caFile = setting("AWS_CA_BUNDLE", profile, "ca_bundle");
  if (!configuration.caFile.empty() && ::access(configuration.caFile.c_str(), R_OK) != 0) {
    const std::string cause = errno_text();
    fail(ErrorKind::usage, "cannot read the CA bundle {}: {}", printable(configuration.caFile),
         cause);
  }
  configuration.allowSystemProxy = true;
  configuration.followRedirects = Aws::Client::FollowRedirectsPolicy::NEVER;
  configuration.maxConnections = connections;
  configuration.connectTimeoutMs = configuration.requestTimeoutMs =
      1000L * positive_number("FINETOOTH_S3_TIMEOUT", GetEnv("FINETOOTH_S3_TIMEOUT"),
                              default_timeout_seconds);
  configuration.retryStrategy = std::make_shared<Aws::Client::DefaultRetryStrategy>(0);
  // Stores keep no checksum of a range.
  configuration.checksumConfig.responseChecksumValidation =
      Aws::Client::ResponseChecksumValidation::WHEN_REQUIRED;
  return configuration;
}

int configured_attempts(const ClientConfiguration& configuration) {
  return positive_number("AWS_MAX_ATTEMPTS",
                         setting("AWS_MAX_ATTEMPTS", configuration.profileName, "max_attempts"),
                         default_attempts);
}

Credentials find_credentials(const ClientConfiguration& configuration, StopSwitch& stop) {
  const Aws::Auth::AWSCredentials variables =
      Aws::Auth::EnvironmentAWSCredentialsProvider().GetAWSCredentials();
  if (!variables.IsEmpty()) {
    if (variables.GetAWSSecretKey().empty()) {
      fail(ErrorKind::usage, "AWS_ACCESS_KEY_ID is set, but AWS_SECRET_ACCESS_KEY is not");
    }
    return std::make_shared<Aws::Auth::SimpleAWSCredentialsProvider>(variables);
  }
  Credentials credentials = credentials_of(configuration.profileName, configuration, stop);
  if (credentials->GetAWSCredentials().IsEmpty()) {
    stop.throw_if_stopped();
    fail(ErrorKind::usage,
         "found no AWS credentials in variables, the profile '{}' or a role; a public bucket needs "
         "--anonymous",
         printable(configuration.profileName));
  }
  return credentials;
}

}  // namespace finetooth
