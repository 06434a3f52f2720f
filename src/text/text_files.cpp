#include "text/text_files.hpp"

#include <algorithm>
#include <chrono>
#include <filesystem>

#include "base/fail.hpp"
#include "base/printable.hpp"
#include "storage/s3_url.hpp"
#include "text/decode.hpp"
#include "text/words.hpp"

namespace finetooth {
namespace {

/// A file's dialect is judged by this much of it.
constexpr std::size_t head_size = 32 << 10;
/// Each block gets a copy.
constexpr std::size_t longest_record_above = 256 << 10;

InputOptions without_standard_input(InputOptions inputs) {
  std::erase(inputs.paths, "-");
  return inputs;
}

std::unique_ptr<BufferedSource> buffered(std::unique_ptr<ByteSource> source) {
  return std::make_unique<BufferedSource>(std::move(source));
}

/// Puts the decoders that its first bytes call for on `source`. Returns whether there are any.
bool add_decoders(std::unique_ptr<BufferedSource>& source, const TextOptions& options,
                  const Framing* framing, DecoderShare share) {
  const BufferedSource* const raw = source.get();
  const auto head = [&](std::size_t size) {
    return source->peek(size, options.promptly).substr(0, size);
  };
  if (is_compressed(head(signature_size))) source = buffered(decompress(std::move(source), share));
  if (framing != nullptr && framing->is_binary(head(head_size))) {
    source = buffered(framing->to_text(std::move(source)));
  } else if (const std::string encoding = encoding_of(head(signature_size), options.encoding);
             !encoding.empty()) {
    source = buffered(transcode(std::move(source), encoding));
  }
  return source.get() != raw;
}

/// Moves past the first line and its end, and keeps the line in `line` if there is one.
/// Returns the bytes passed, or gives up with more than `most`.
std::uint64_t pass_line(BufferedSource& source, std::uint64_t most, std::string* line) {
  std::uint64_t passed = 0;
  for (std::string_view bytes; passed <= most && !(bytes = source.peek(1)).empty();) {
    const std::string_view to_newline = bytes.substr(0, bytes.find('\n'));
    const std::string_view part = to_newline.substr(0, to_newline.find('\r'));
    if (line != nullptr) line->append(part);
    source.skip(part.size());
    passed += part.size();
    if (part.size() == bytes.size()) continue;
    const std::size_t end_size = source.peek(2).starts_with("\r\n") ? 2 : 1;
    source.skip(end_size);
    return passed + end_size;
  }
  return passed;
}

}  // namespace

SplitReader::SplitReader(TextFiles& files, const Split& split, const TextOptions& options,
                         const Framing* framing)
    : SplitReader(files, split, options, framing, std::nullopt) {}

SplitReader::SplitReader(TextFiles& files, const Split& split, TextOptions options,
                         const Framing* framing, std::optional<Sample> sample)
    : files_(files),
      split_(split),
      options_(std::move(options)),
      framing_(framing),
      progress_(sample ? nullptr : &files.runtime_.progress()),
      dialect_(split.dialect) {
  options_.read_again |= sample.has_value();
  try {
    blocks_.emplace(
        split.is_range ? open_range() : open_whole(),
        BlockReader::Settings{options_.block_size, options_.longest_line, options_.promptly});
  } catch (const Error& error) {
    if (!error.concerns_one_file()) throw;
    damage_ = error;
  }
}

std::shared_ptr<InputFile> SplitReader::open_file() {
  FileEntry file = split_.file;
  if (!is_url(file.path)) file.path = std::filesystem::path(options_.working_folder) / file.path;
  return files_.storage_.open(file);
}

std::unique_ptr<ByteSource> SplitReader::open_whole() {
  std::unique_ptr<BufferedSource> source;
  if (split_.file.is_stream) {
    source = buffered(files_.pipe(split_.file.path).read_from_start(options_.read_again));
  } else {
    const std::shared_ptr<InputFile> file = open_file();
    if (progress_ != nullptr) file->will_read({{{0, split_.file.size}}});
    source = buffered(read_range(file, 0, split_.file.size, progress_));
  }
  is_plain_ = !add_decoders(source, options_, framing_,
                            progress_ != nullptr ? files_.decoder_share_ : DecoderShare());
  const auto head = [&](std::size_t size) {
    return source->peek(size, options_.promptly).substr(0, size);
  };
  if (head(signature_size).starts_with(byte_order_mark)) source->skip(byte_order_mark.size());
  if (framing_ != nullptr) dialect_ = framing_->dialect_of(head(head_size));
  return source;
}

std::unique_ptr<ByteSource> SplitReader::open_range() {
  const std::shared_ptr<InputFile> file = open_file();
  const std::uint64_t begin = first_record_from(file, split_.begin, split_.end);
  const std::uint64_t end =
      begin < split_.end ? first_record_from(file, split_.end, split_.file.size) : begin;
  if (begin < end) file->will_read({{{begin, end - begin}}});
  auto source = buffered(read_range(file, begin, end, progress_));
  if (begin == 0 && source->peek(byte_order_mark.size()).starts_with(byte_order_mark)) {
    source->skip(byte_order_mark.size());
  }
  return source;
}

std::uint64_t SplitReader::first_record_from(const std::shared_ptr<InputFile>& file,
                                             std::uint64_t offset, std::uint64_t give_up_at) const {
  if (offset == 0 || offset >= give_up_at) return offset;
  // A line starts at `offset` if one ends just before it.
  std::uint64_t at = offset - 1;
  BufferedSource source(read_range(file, at, split_.file.size, nullptr));
  try {
    const std::uint64_t passed =
        pass_line(source, std::min(give_up_at - at, options_.longest_line + 2), nullptr);
    // Whoever reads that line refuses it, and so ends the job.
    if (passed > options_.longest_line + 2) return give_up_at;
    at += passed;
    for (std::string line; joins_lines() && at < give_up_at; line.clear()) {
      files_.runtime_.throw_if_cancelled();
      const std::uint64_t size = pass_line(source, options_.longest_line, &line);
      if (framing_->starts_record(dialect_, ByteBuffer(to_valid_utf8(line)).view())) break;
      at += size;
    }
  } catch (const Error& error) {
    // The file has shrunk. The reader comes to the same place, and reports it.
    if (error.kind() != ErrorKind::changed || give_up_at != split_.file.size) throw;
    return give_up_at;
  }
  return at;
}

std::optional<TextBlock> SplitReader::next(BlockMemory& memory) {
  if (!blocks_) return std::nullopt;
  std::optional<ByteSurvey> survey;
  try {
    survey = blocks_->next(memory.text);
  } catch (const LineTooLong&) {
    refuse_long_line();
  }
  if (!survey) return std::nullopt;

  const std::string_view text = memory.text.view();
  memory.record_above.assign(last_record_.view());
  for (std::string_view rest = text; joins_lines() && !rest.empty();) {
    const std::string_view line = take_last_line(rest);
    if (!framing_->starts_record(dialect_, line)) continue;
    last_record_.assign(cut_to(line, longest_record_above));
    break;
  }
  return TextBlock{.text = text,
                   .ascii = survey->ascii,
                   .has_control = survey->has_control,
                   .line_count = survey->newlines,
                   .lines_before = std::exchange(lines_read_, lines_read_ + survey->newlines),
                   .record_above = memory.record_above.view(),
                   .dialect = dialect_,
                   .lines_before_split = split_.lines_before,
                   .split = &split_,
                   .ends_split = blocks_->has_ended()};
}

void SplitReader::refuse_long_line() const {
  if (split_.is_range && split_.begin > 0) {
    // Only a reader that starts at the top can number the line.
    const Split whole{.file = split_.file};
    SplitReader from_top(files_, whole, options_, nullptr, Sample());
    for (BlockMemory memory; from_top.next(memory);) files_.runtime_.throw_if_cancelled();
  }
  fail(ErrorKind::usage, "{}: line {} is longer than the limit of {} MiB", split_.file.path,
       lines_read_ + 1, options_.longest_line >> 20);
}

TextFiles::TextFiles(const InputOptions& inputs, Runtime& runtime)
    : runtime_(runtime),
      reads_standard_input_(std::ranges::count(inputs.paths, "-") > 0),
      reads_paths_(!reads_standard_input_ || !inputs.files_from.empty() ||
                   !without_standard_input(inputs).paths.empty()),
      storage_(without_standard_input(inputs), runtime) {
  if (reads_standard_input_ && inputs.files_from == "-") {
    fail(ErrorKind::usage, "standard input cannot be both a log and the list for --files-from");
  }
}

Listing TextFiles::list(const SkipReason& skip_reason) {
  Listing listing = reads_paths_
                        ? storage_.list_with({.skip_reason = skip_reason, .allow_partial = true})
                        : Listing();
  if (reads_standard_input_) {
    const std::chrono::nanoseconds now = std::chrono::system_clock::now().time_since_epoch();
    listing.files.insert(listing.files.begin(),
                         {.path = "-", .modified_ns = now.count(), .is_stream = true});
  }
  return listing;
}

std::vector<Split> TextFiles::split(const std::vector<FileEntry>& files, std::uint64_t split_size,
                                    const TextOptions& options, const Framing* framing) {
  // An unknown name is refused here, even if there is nothing to decode.
  encoding_of("", options.encoding);
  const std::size_t shares = std::max<std::size_t>(files.size(), 1);
  decoder_share_ = {std::max<std::size_t>(runtime_.pool().size() / shares, 1),
                    runtime_.working_memory() / 4 / shares};
  std::vector<Split> wholes(files.size());
  runtime_.pool().for_each_index(files.size(), [&](std::size_t i) {
    Split& whole = wholes[i];
    whole = {.file = files[i], .file_index = static_cast<std::uint32_t>(i), .end = files[i].size};
    if (whole.end <= split_size) return;
    runtime_.throw_if_cancelled();
    const SplitReader reader(*this, whole, options, framing, SplitReader::Sample());
    whole.is_range = reader.is_plain_ && !reader.damage();
    whole.dialect = reader.dialect();
  });

  std::vector<Split> splits;
  splits.reserve(files.size());
  for (Split& whole : wholes) {
    const std::uint64_t size = whole.end;
    const std::uint64_t count = whole.is_range ? (size + split_size - 1) / split_size : 1;
    for (std::uint64_t i = 1; i < count; ++i) {
      splits.push_back(whole);
      whole.begin = splits.back().end = size / count * i + std::min(i, size % count);
    }
    splits.push_back(std::move(whole));
  }
  return splits;
}

void TextFiles::reading_ahead(std::span<const Split> splits, const std::function<void()>& read) {
  std::vector<FileEntry> whole_files;
  for (const Split& split : splits) {
    if (!split.is_range && split.file.path.starts_with("s3://")) whole_files.push_back(split.file);
  }
  // Small objects are fetched unasked. A large one takes long enough to hide its first request.
  storage_.reading_ahead(whole_files, [](const FileEntry&, InputFile&) {}, read);
}

std::optional<TextBlock> TextFiles::sample(const Split& split, const TextOptions& options,
                                           const Framing* framing, BlockMemory& memory) {
  return SplitReader(*this, split, options, framing, SplitReader::Sample()).next(memory);
}

std::string TextFiles::read_whole(const FileEntry& file) {
  const std::shared_ptr<InputFile> input = storage_.open(file);
  input->will_read({{{0, file.size}}});
  auto source = buffered(read_range(input, 0, file.size, nullptr));
  add_decoders(source, {}, nullptr, {});
  std::string content;
  for (std::string_view bytes; !(bytes = source->peek(1)).empty(); source->skip(bytes.size())) {
    content += bytes;
  }
  return content;
}

Pipe& TextFiles::pipe(const std::string& path) {
  const std::scoped_lock lock(mutex_);
  return pipes_.try_emplace(path, path, runtime_).first->second;
}

}  // namespace finetooth
