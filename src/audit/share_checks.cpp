#include "audit/share_checks.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <filesystem>
#include <functional>
#include <map>

#include "audit/serialisation.hpp"
#include "base/fail.hpp"
#include "base/printable.hpp"
#include "storage/s3_url.hpp"

namespace finetooth {
namespace {

/// Some of the caches that were given, in the order of their shards.
using Group = std::vector<const GivenShare*>;

constexpr std::size_t most_named = 3;

[[noreturn]] void refuse(const std::string& cause) {
  fail(ErrorKind::usage, "cannot merge: {}", cause);
}

/// "shares 1,4-6", spelled as `sbatch --array` takes them.
std::string shares_named(const std::vector<std::uint32_t>& rising) {
  std::vector<std::string> runs;
  for (std::size_t first = 0, last = 0; first < rising.size(); first = ++last) {
    while (last + 1 < rising.size() && rising[last + 1] == rising[last] + 1) ++last;
    runs.push_back(first == last ? fmt::to_string(rising[first])
                                 : fmt::format("{}-{}", rising[first], rising[last]));
  }
  return fmt::format("share{} {}", rising.size() == 1 ? "" : "s", fmt::join(runs, ","));
}

std::string caches_named(const Group& group) {
  const std::string& first = group.front()->cache;
  return group.size() == 1 ? first : fmt::format("{} and {} more", first, group.size() - 1);
}

std::string shares_named(const Group& group) {
  std::vector<std::uint32_t> indices;
  for (const GivenShare* each : group) indices.push_back(each->share->shard.index);
  return fmt::format("{} ({})", shares_named(indices), caches_named(group));
}

Group those_that(const Group& all, const std::function<bool(const GivenShare*)>& test) {
  Group some;
  std::ranges::copy_if(all, std::back_inserter(some), test);
  return some;
}

using Describe = std::function<std::string(const Share&)>;

/// Empty if all have one key. Otherwise says who has which, the largest group first.
std::string disagreement(const Group& all, const Describe& key, const Describe& describe) {
  std::map<std::string, Group> by_key;
  for (const GivenShare* each : all) by_key[key(*each->share)].push_back(each);
  if (by_key.size() < 2) return "";
  std::vector<Group> groups;
  groups.reserve(by_key.size());
  for (auto& [value, group] : by_key) groups.push_back(std::move(group));
  std::ranges::sort(
      groups, {}, [](const Group& group) { return std::pair(-std::ssize(group), group.front()); });
  std::vector<std::string> parts;
  for (const Group& group : std::span(groups).first(std::min(groups.size(), most_named))) {
    parts.push_back(shares_named(group) + ' ' + describe(*group.front()->share));
  }
  if (groups.size() > most_named) {
    parts.push_back("and " + counted(groups.size() - most_named, "more group"));
  }
  return fmt::to_string(fmt::join(parts, "; "));
}

void check_one_count(const Group& shares) {
  const auto count = [](const Share& share) { return fmt::format("of {}", share.shard.count); };
  if (const std::string who = disagreement(shares, count, count); !who.empty()) {
    refuse("the shares are from runs with different numbers of jobs: " + who);
  }
  const auto index = [](const GivenShare* each) { return each->share->shard.index; };
  if (const auto twice = std::ranges::adjacent_find(shares, {}, index); twice != shares.end()) {
    refuse(fmt::format("{} and {} both hold share {}", twice[0]->cache, twice[1]->cache,
                       index(*twice)));
  }
}

/// Says all that is absent at once, so that one resubmission is enough.
void check_complete(const Group& shares, const Group& without_share) {
  std::vector<std::string> faults;
  if (!shares.empty()) {
    std::vector<char> is_given(shares.front()->share->shard.count);
    for (const GivenShare* each : shares) is_given[each->share->shard.index] = 1;
    std::vector<std::uint32_t> missing;
    for (std::uint32_t index = 0; index < is_given.size(); ++index) {
      if (is_given[index] == 0) missing.push_back(index);
    }
    if (!missing.empty()) {
      faults.push_back(fmt::format("{} of {} {} missing", shares_named(missing), is_given.size(),
                                   missing.size() == 1 ? "is" : "are"));
    }
  }
  const Group unfinished = those_that(shares, [](auto* each) { return !each->share->is_finished; });
  if (!unfinished.empty()) {
    faults.push_back(fmt::format("{} {} unfinished: still running, failed or killed",
                                 shares_named(unfinished), unfinished.size() == 1 ? "is" : "are"));
  }
  if (!without_share.empty()) {
    faults.push_back(fmt::format("there is no share in {}", caches_named(without_share)));
  }
  if (faults.empty()) return;
  refuse(fmt::format("{}. Each share needs a finished `audit --shard` with a --cache of its own",
                     fmt::join(faults, "; ")));
}

std::string describe_listing(const Share& share) {
  const SeenListing& seen = share.listing;
  const std::filesystem::path from = is_url(seen.folder) ? "" : seen.working_folder;
  return fmt::format("saw {} of {} bytes in {}{}{}{}", counted(seen.files, "file"),
                     with_commas(seen.bytes), (from / seen.folder).string(),
                     seen.choice.empty() ? "" : " with", seen.choice,
                     seen.failures.empty() ? "" : " (" + seen.failures.front() + ")");
}

void check_same_audit(const Group& shares) {
  const Group foreign = those_that(
      shares, [](auto* each) { return each->share->profile_version != profile_version; });
  if (!foreign.empty()) {
    refuse(shares_named(foreign) + " came from a release of finetooth with other results");
  }
  const auto options = [](const Share& share) { return "had " + describe(share.options); };
  if (const std::string who = disagreement(shares, options, options); !who.empty()) {
    refuse("the jobs had different options: " + who);
  }
  const auto digest = [](const Share& share) { return fmt::to_string(share.listing.digest); };
  if (const std::string who = disagreement(shares, digest, describe_listing); !who.empty()) {
    refuse(
        "the shares are from different listings, as when files are added, removed or changed "
        "between jobs: " +
        who + ". Run the jobs again: they read only what is new");
  }
}

}  // namespace

std::string describe(const ShareOptions& options) {
  std::string text = options.columns.empty() ? "no --columns" : "";
  const auto add = [&](const char* flag, const std::vector<std::string>& names) {
    if (names.empty()) return;
    text += fmt::format("{}{} {}", text.empty() ? "" : " and ", flag, fmt::join(names, ","));
  };
  add("--columns", options.columns);
  add("--distinct", options.distinct);
  add("--sum", options.sum);
  add("--by", options.by);
  return options.long_form ? text + " and --long" : text;
}

std::vector<GivenShare> one_whole_audit(std::vector<GivenShare> given) {
  std::ranges::stable_sort(
      given, {}, [](const GivenShare& each) { return each.share ? each.share->shard.index : 0; });
  Group shares, without_share;
  for (const GivenShare& each : given) (each.share ? shares : without_share).push_back(&each);
  check_one_count(shares);
  check_complete(shares, without_share);
  check_same_audit(shares);
  return given;
}

}  // namespace finetooth
