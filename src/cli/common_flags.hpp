#pragma once

#include <optional>
#include <string>
#include <vector>

#include "cluster/cluster.hpp"
#include "finetooth/options.hpp"
#include "table/table_writer.hpp"

namespace CLI {
class App;
}

namespace finetooth {

/// The options say what each worker may use.
using ConnectCluster =
    std::function<std::unique_ptr<Cluster>(const std::string& address, const RunOptions&)>;

/// The flags that every command takes.
struct CommonFlags {
  InputOptions inputs;
  RunOptions run;
  std::vector<std::string> outputs;
  /// Set: standard output gets only the rows, in this format.
  std::optional<Format> format;
  bool dry_run = false;

  void add_to(CLI::App& command);

  /// For AuditOptions and LogOptions.
  void copy_to(auto& options) const {
    options.inputs = inputs;
    options.run = run;
    options.outputs = outputs;
    options.dry_run = dry_run;
  }

  void add_cluster_to(CLI::App& command, const ConnectCluster& connect);
  /// Null if the job runs on this machine.
  std::unique_ptr<Cluster> connect() const;

 private:
  std::string cluster_address_;
  ConnectCluster connect_;
};

}  // namespace finetooth
