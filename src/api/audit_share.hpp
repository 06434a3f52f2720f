// An audit's use of AuditOptions::shard.
#pragma once

#include "audit/cached_scan.hpp"
#include "audit/share.hpp"
#include "finetooth/audit.hpp"

namespace finetooth {

/// Throws for a shard that cannot be, and for options that only a merge can honour.
void check_share_options(const AuditOptions& options);

/// `scan` keeps every result in `cache`. `result` comes with what is known of the listing.
void scan_share(Share share, const AuditOptions& options, CacheFile& cache, const ScanFiles& scan,
                AuditResult& result);

}  // namespace finetooth
