#include "server/deploy/patch_file.h"

#include <fmt/core.h>

#include "loaders/archive/plan.h"
#include "loaders/classfile/class_file.h"
#include "loaders/classfile/names.h"
#include "server/deploy/failure.h"
#include "server/deploy/files.h"

namespace cattery::deploy {
namespace {

[[noreturn]] void refuse_patch(const std::string& message) {
  throw Failure(Failure::Kind::bad_input, message);
}

// Takes in the files of one zip or folder.
class Gatherer {
 public:
  Gatherer(PatchFiles& into, const std::string& label) : into_(into), label_(label) {}

  void take_entry(const fs::path& name, std::uint64_t size, const auto& read) {
    if (archive::is_litter(name.native()) || name.filename() == "module-info.class") return;
    if (name.extension() != ".class") return into_.others.push_back(name);
    take_class(fmt::format("{} in {}", name.string(), label_), size, read);
  }

  void take_class(const std::string& what, std::uint64_t size, const auto& read) {
    if (size > kLargestPatch - bytes_) {
      refuse_patch(fmt::format("{} has more than {} MB of classes. Deploy a new release instead.",
                               label_, kLargestPatch >> 20));
    }
    bytes_ += size;
    const std::string bytes = read();
    try {
      const std::string name = classfile::binary_name(classfile::parse(bytes).name);
      if (into_.classes.try_emplace(name, bytes).first->second == bytes) return;
      refuse_patch(fmt::format("{} is a second, different copy of {}. Keep one.", what, name));
    } catch (const classfile::FormatError& error) {
      refuse_patch(fmt::format("{} is neither a sound class file ({}) nor a whole zip of them.",
                               what, error.what()));
    }
  }

  bool found_class() const { return bytes_ > 0; }

 private:
  PatchFiles& into_;
  const std::string& label_;
  std::uint64_t bytes_ = 0;
};

}  // namespace

void PatchFiles::add(const fs::path& path, const std::string& label) try {
  Gatherer gatherer(*this, label);
  if (!fs::exists(path)) refuse_patch(label + " does not exist.");
  if (fs::is_directory(path)) {
    for (const fs::path& below : list_below(path)) {
      if (fs::is_directory(path / below)) continue;
      gatherer.take_entry(below, fs::file_size(path / below),
                          [&] { return read_text(path / below).value_or(""); });
    }
  } else if (archive::is_complete_zip(path)) {
    const archive::Zip zip(path);
    for (std::size_t index = 0; index < zip.entries().size(); ++index) {
      const archive::Entry& entry = zip.entries()[index];
      if (entry.is_folder()) continue;
      gatherer.take_entry(entry.name, entry.size, [&] { return zip.read(index); });
    }
  } else {
    gatherer.take_class(label, fs::file_size(path), [&] { return read_text(path).value_or(""); });
  }
  if (!gatherer.found_class()) refuse_patch(label + " holds no class file.");
} catch (const archive::Error& error) {
  refuse_patch(error.what());
}

}  // namespace cattery::deploy
