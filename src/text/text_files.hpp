// Text files as splits that can be read apart, on any thread or machine.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "storage/storage.hpp"
#include "text/block_reader.hpp"
#include "text/decode.hpp"

namespace finetooth {

struct TextOptions {
  /// Empty: UTF-8.
  std::string encoding;
  bool anonymous = false;
  std::uint64_t block_size = 256 << 10;
  std::uint64_t longest_line = 256 << 20;
  /// See BlockReader::Settings.
  bool promptly = false;
  /// Pipes are recorded, for a job of several passes.
  bool read_again = false;

  /// What relative paths start from, for a reader in another process.
  std::string working_folder;

  void serialize(auto& archive) {
    archive(encoding, anonymous, block_size, longest_line, working_folder);
  }
};

/// What the reader must know of a kind of file in which a record may take several lines.
class Framing {
 public:
  virtual ~Framing() = default;

  /// Given a file's first bytes: whether they are no text, but something that to_text reads.
  virtual bool is_binary(std::string_view start) const = 0;
  virtual std::unique_ptr<ByteSource> to_text(std::unique_ptr<BufferedSource> source) const = 0;

  /// Given a file's first lines: a number for how it is written.
  virtual int dialect_of(std::string_view lines) const = 0;
  /// If not, every line starts a record.
  virtual bool joins_lines(int /*dialect*/) const { return true; }
  virtual bool starts_record(int dialect, std::string_view line) const = 0;
};

struct Split {
  FileEntry file;
  std::uint32_t file_index = 0;
  /// False: the whole file, whatever it holds. True: the records of a plain UTF-8 file that start
  /// from `begin` up to `end`.
  bool is_range = false;
  std::uint64_t begin = 0;
  std::uint64_t end = 0;
  /// Of a range. A whole file's is found as it is opened.
  int dialect = 0;
  /// Of its file. Left at 0 unless Engine::number_lines has counted them.
  std::uint64_t lines_before = 0;

  void serialize(auto& archive) {
    archive(file.path, file.size, file.modified_ns, file.version, file.is_stream, file_index,
            is_range, begin, end, dialect, lines_before);
  }
};

struct TextBlock {
  /// Valid UTF-8 in which each line ends in one LF, with read_slack after it.
  std::string_view text;
  bool ascii = false;
  /// See ByteSurvey.
  bool has_control = true;
  std::uint64_t line_count = 0;
  /// In the split.
  std::uint64_t lines_before = 0;
  /// The last line before the block that starts a record, if the Framing joins lines.
  std::string_view record_above;
  int dialect = 0;
  /// Of its file. Known if the split knows it, or if the task delivers its blocks in order.
  std::uint64_t lines_before_split = 0;
  const Split* split = nullptr;
  /// May be false even for the last block.
  bool ends_split = false;
};

/// The memory behind a block, which each thread has for itself.
struct BlockMemory {
  ByteBuffer text;
  ByteBuffer record_above;
};

class TextFiles;

class SplitReader {
 public:
  /// `split` and `framing`, which may be null, must outlive the reader.
  SplitReader(TextFiles& files, const Split& split, const TextOptions& options,
              const Framing* framing);

  std::optional<TextBlock> next(BlockMemory& memory);

  std::uint64_t lines_read() const { return lines_read_; }
  int dialect() const { return dialect_; }
  /// Why some of the split could not be read.
  std::optional<Error> damage() const { return blocks_ ? blocks_->damage() : damage_; }

 private:
  friend class TextFiles;
  /// A sample is no part of the job's progress, and is read from a pipe without using it up.
  struct Sample {};
  SplitReader(TextFiles& files, const Split& split, TextOptions options, const Framing* framing,
              std::optional<Sample> sample);

  std::shared_ptr<InputFile> open_file();
  std::unique_ptr<ByteSource> open_whole();
  std::unique_ptr<ByteSource> open_range();
  std::uint64_t first_record_from(const std::shared_ptr<InputFile>& file, std::uint64_t offset,
                                  std::uint64_t give_up_at) const;
  bool joins_lines() const { return framing_ != nullptr && framing_->joins_lines(dialect_); }
  [[noreturn]] void refuse_long_line() const;

  TextFiles& files_;
  const Split& split_;
  TextOptions options_;
  const Framing* framing_;
  ProgressMeter* progress_;
  int dialect_;
  /// Whether the file's bytes are its text, so that it can be cut into ranges.
  bool is_plain_ = true;
  std::optional<BlockReader> blocks_;
  std::optional<Error> damage_;
  std::uint64_t lines_read_ = 0;
  ByteBuffer last_record_;
};

/// Lists and opens files and pipes. "-" is standard input.
class TextFiles {
 public:
  TextFiles(const InputOptions& inputs, Runtime& runtime);

  Listing list(const SkipReason& skip_reason = {});

  /// Plain files larger than `split_size` are cut into ranges of about that size.
  std::vector<Split> split(const std::vector<FileEntry>& files, std::uint64_t split_size,
                           const TextOptions& options, const Framing* framing);

  /// Calls `read`, which opens these splits in order. Remote files are meanwhile fetched ahead.
  void reading_ahead(std::span<const Split> splits, const std::function<void()>& read);

  /// The lines in about the first options.block_size bytes. Nothing if there are none to be had.
  std::optional<TextBlock> sample(const Split& split, const TextOptions& options,
                                  const Framing* framing, BlockMemory& memory);

  /// Decompressed, and in UTF-8 if it has a byte order mark. Line ends stay as they are.
  std::string read_whole(const FileEntry& file);

 private:
  friend class SplitReader;
  Pipe& pipe(const std::string& path);

  Runtime& runtime_;
  bool reads_standard_input_;
  bool reads_paths_;
  /// For each file, out of what the job has.
  DecoderShare decoder_share_;
  Storage storage_;
  std::mutex mutex_;
  std::map<std::string, Pipe> pipes_;
};

}  // namespace finetooth
