#include "triage/gate/baseline.hpp"

#include "base/fail.hpp"
#include "base/printable.hpp"
#include "storage/text_file.hpp"
#include "triage/gate/saved_findings.hpp"
#include "triage/names.hpp"

namespace finetooth {

Baseline::Baseline(const std::string& path, const Runtime& runtime) {
  if (path.empty()) return;
  std::error_code ignored;
  working_folder_ = std::filesystem::current_path(ignored);
  for (const SavedFinding& saved :
       parse_findings(read_text_file(path, "--baseline", runtime), path)) {
    // A kind from a later release matches nothing here, and does no harm.
    const std::optional<FindingKind> kind = finding_kind_named(lower_case(trimmed(saved.kind)));
    if (!kind) continue;
    for (const std::string& name : {saved.file, saved.partition, saved.column}) {
      if (to_valid_utf8(name) == name) continue;
      fail(ErrorKind::usage, "cannot read --baseline {}: {} is not UTF-8; save the file as UTF-8",
           path, printable(name));
    }
    Severity& severity = known_[key_of(saved.file, saved.partition, saved.column, *kind)];
    if (lower_case(trimmed(saved.severity)) != "warning") severity = Severity::error;
  }
}

bool Baseline::has(const DataSet& data, const Finding& finding) const {
  if (known_.empty()) return false;
  const auto found = known_.find(key_of(finding.file ? data.files[*finding.file].path : "",
                                        finding.partition, finding.column, finding.kind));
  return found != known_.end() && found->second >= finding.severity;
}

Baseline::Key Baseline::key_of(const std::string& file, const std::string& partition,
                               const std::string& column, FindingKind kind) const {
  // So that events, ./events and their full path are one folder.
  const std::string place = file.empty() ? std::string(trimmed(partition))
                            : file.find("://") != file.npos
                                ? file
                                : (working_folder_ / file).lexically_normal().string();
  return {composed(to_valid_utf8(place)), composed(to_valid_utf8(trimmed(column))), kind};
}

}  // namespace finetooth
