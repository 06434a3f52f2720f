#include "logs/incidents.hpp"

#include <boost/unordered/unordered_flat_map.hpp>

#include <set>

#include "dataset/stages.hpp"
#include "logs/log_stage.hpp"
#include "logs/lustre.hpp"
#include "logs/summary_scan.hpp"
#include "logs/verbs.hpp"

namespace finetooth {
namespace {

constexpr std::size_t most_of_each_kind = 300;
constexpr std::size_t lines_for_each_link = 8;

/// Orders lines across a dump, whose records need not be in order of time.
using Moment = std::pair<Time, std::uint64_t>;

// A link is what a line may share with an incident: one of these letters, and then a name.
constexpr char thread_link = 't';
constexpr char lock_link = 'l';
constexpr char client_link = 'c';

/// A pid names a thread only on one machine, and so within one file.
void name_thread(std::uint32_t file_index, std::int64_t pid, std::string& link) {
  link.assign(1, thread_link).append(raw_bytes(file_index)).append(raw_bytes(pid));
}

/// Emits, for each link, the last few lines before each of its incidents. A line is kept only for
/// the next incident: the driver looks further back for a later one that has too few of its own.
class LeadUpFinder final : public LineOperator {
 public:
  static constexpr const char* kind = "logs.lead_up";
  /// Each link, and the moments of its incidents in order.
  using Settings = std::vector<std::pair<std::string, std::vector<Moment>>>;

  LeadUpFinder(const Query& query, const Settings& links, Operator& next)
      : LineOperator(query, next) {
    for (const auto& [link, moments] : links) {
      watched_.try_emplace(link, &moments, std::vector<std::vector<Kept>>(moments.size()));
      watches_locks_ |= link.front() == lock_link;
      watches_clients_ |= link.front() == client_link;
      if (link.front() == client_link) watches_uuids_ |= link.find('@') == std::string::npos;
      latest_ = std::max(latest_, moments.back().first);
    }
  }

  void finish() override {
    for (const auto& [link, watch] : watched_) {
      for (const std::vector<Kept>& kept : watch.before) {
        for (const auto& [moment, line] : kept)
          out().emit(link, std::string(raw_bytes(moment)) + line);
      }
    }
    out().flush();
  }

 private:
  struct Kept {
    Moment moment;
    std::string line;
  };
  struct Watch {
    const std::vector<Moment>* moments;
    std::vector<std::vector<Kept>> before;
  };

  void scan() override {
    while (lines().format() == LogFormat::lustre && lines().next()) {
      if (lines().kind() != LineCursor::Kind::record) continue;
      const Time time = *lines().time();
      if (time > latest_) continue;
      name_thread(lines().block().split->file_index, lines().field(pid_).integer, link_);
      offer(time);
      const LustreMessage message(lines().message());
      if (watches_clients_) offer(client_link, message.nid(), time);
      if (watches_uuids_) offer(client_link, message.client_uuid(), time);
      if (watches_locks_) offer_handles(lines().message(), time);
    }
  }

  /// Anywhere in the message: the other side calls it "remote", and the handle table "cookie".
  void offer_handles(std::string_view message, Time time) {
    for (TextCursor in(message); in.take(find_literal(in.rest(), "0x")), in.skip("0x");) {
      if (const std::string_view hex = in.take_while(is_hex); hex.size() >= 8)
        offer(lock_link, hex, time);
    }
  }

  void offer(char letter, std::string_view name, Time time) {
    if (name.empty()) return;
    link_.assign(1, letter).append(name);
    offer(time);
  }

  void offer(Time time) {
    const auto found = watched_.find(link_);
    if (found == watched_.end()) return;
    auto& [moments, before] = found->second;
    const Moment moment(time, position());
    const auto next = std::ranges::upper_bound(*moments, moment);
    if (next == moments->end()) return;
    std::vector<Kept>& kept = before[next - moments->begin()];
    if (kept.size() < lines_for_each_link) kept.push_back({{INT64_MIN, 0}, ""});
    Kept& oldest = *std::ranges::min_element(kept, {}, &Kept::moment);
    if (moment < oldest.moment) return;
    oldest.moment = moment;
    oldest.line = cut_to(lines().line(), 2000);
  }

  std::size_t pid_ = lines().bind("pid");
  boost::unordered_flat_map<std::string_view, Watch> watched_;
  bool watches_locks_ = false;
  bool watches_clients_ = false;
  bool watches_uuids_ = false;
  Time latest_ = INT64_MIN;
  std::string link_;
};

class Explainer {
 public:
  Explainer(LogJob& job, const NidOfClient& nids) : job_(job), nids_(nids) {
    for (const auto& [uuid, nid] : nids) uuids_.emplace(nid, uuid);
  }

  void add(IncidentKind kind, Moment moment, std::string_view text) {
    Case& added = cases_.emplace_back(moment);
    added.incident = {.kind = name_of(kind), .line = line_at(moment, text)};
    added.incident.pid = parser_->field(parser_->find_field("pid")).integer;
    if (added.incident.pid != 0) {
      name_thread(job_.file_index_of(moment.second), added.incident.pid,
                  added.links.emplace_back());
    }
    const LustreMessage message(parser_->message());
    if (const std::string_view handle = message.lock_handle(); !handle.empty()) {
      added.links.push_back(lock_link + std::string(handle));
    }
    // The line may name its client either way, and those before it the other.
    std::string_view nid = message.nid();
    const std::string_view uuid = message.client_uuid();
    if (const auto known = nids_.find(uuid); nid.empty() && known != nids_.end())
      nid = known->second;
    std::set<std::string_view> client_names = {nid, uuid};
    for (auto [each, end] = uuids_.equal_range(nid); each != end; ++each)
      client_names.insert(each->second);
    for (const std::string_view name : client_names) {
      if (!name.empty()) added.links.push_back(client_link + std::string(name));
    }
    added.incident.client = nid.empty() ? uuid : nid;
  }

  std::vector<LogSummary::Incident> explain(const Plan& text) && {
    std::ranges::sort(cases_, {}, &Case::moment);
    std::map<std::string, std::vector<Moment>> moments;
    for (const Case& each : cases_) {
      for (const std::string& link : each.links) moments[link].push_back(each.moment);
    }
    if (!moments.empty()) {
      // The filters chose the incidents. What led to them is wanted whatever it looks like.
      const StagePointer finder =
          log_stage<LeadUpFinder>(job_.query().without_filters(), {moments.begin(), moments.end()});
      job_.engine().for_each(text.then(finder).sort_by_key(false, Plan::Order::any),
                             [&](std::string_view link, std::string_view line) {
                               const Time time = take_raw<Time>(line);
                               const Moment moment(time, take_raw<std::uint64_t>(line));
                               found_[std::string(link)][moment] = line;
                             });
    }
    std::vector<LogSummary::Incident> incidents;
    for (Case& each : cases_) {
      each.incident.lead_up = lead_up_of(each);
      incidents.push_back(std::move(each.incident));
    }
    return incidents;
  }

 private:
  struct Case {
    Moment moment;
    LogSummary::Incident incident;
    std::vector<std::string> links;
  };

  /// Leaves the parser at this line.
  LogSummary::Line line_at(Moment moment, std::string_view text) {
    padded_.assign(text);
    parser_->parse_untidy(padded_.view());
    return {.time = moment.first,
            .place = job_.place_of(moment.second),
            .source = std::string(parser_->source()),
            .message = std::string(parser_->message()),
            .text = std::string(text)};
  }

  std::vector<LogSummary::Line> lead_up_of(const Case& wanted) {
    std::map<Moment, LogSummary::Line> lines;
    for (const auto& [letter, name] :
         {std::pair(lock_link, "lock"), {thread_link, "thread"}, {client_link, "client"}}) {
      std::map<Moment, std::string_view> latest;
      for (const std::string& link : wanted.links) {
        if (link.front() != letter) continue;
        const std::map<Moment, std::string>& found = found_[link];
        auto at = found.lower_bound(wanted.moment);
        for (std::size_t i = 0; i < lines_for_each_link && at != found.begin(); ++i)
          latest.insert(*--at);
      }
      while (latest.size() > lines_for_each_link) latest.erase(latest.begin());
      for (const auto& [moment, text] : latest) {
        if (!lines.contains(moment)) (lines[moment] = line_at(moment, text)).link = name;
      }
    }
    std::vector<LogSummary::Line> in_order;
    in_order.reserve(lines.size());
    for (auto& [moment, line] : lines) in_order.push_back(std::move(line));
    return in_order;
  }

  LogJob& job_;
  const NidOfClient& nids_;
  std::multimap<std::string_view, std::string_view> uuids_;
  std::unique_ptr<Parser> parser_ = make_lustre_parser();
  ByteBuffer padded_;
  std::vector<Case> cases_;
  std::map<std::string, std::map<Moment, std::string>> found_;
};

}  // namespace

void register_lead_up(Registry& registry) { LogStage<LeadUpFinder>::add_to(registry); }

void explain_incidents(LogJob& job, const Plan& text, const Plan& incidents,
                       const NidOfClient& nids, LogSummary& summary) {
  Explainer explainer(job, nids);
  std::map<IncidentKind, std::uint64_t> counts;
  job.engine().for_each(incidents.sort_by_key(false, Plan::Order::any),
                        [&](std::string_view key, std::string_view value) {
                          const auto kind = static_cast<IncidentKind>(key[1]);
                          if (++counts[kind] > most_of_each_kind) return;
                          const auto tally = take_raw<Tally>(value);
                          explainer.add(kind, {tally.first, tally.position}, value);
                        });
  for (const auto& [kind, count] : counts)
    summary.incident_counts.push_back({name_of(kind), count});
  summary.incidents = std::move(explainer).explain(text);
}

}  // namespace finetooth
