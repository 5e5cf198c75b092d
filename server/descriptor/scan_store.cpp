#include "server/descriptor/scan_store.h"

#include <fmt/core.h>

#include <fstream>
#include <sstream>

#include "loaders/archive/checksum.h"
#include "loaders/classfile/class_file.h"

namespace cattery::descriptor {
namespace {

// The checksum makes a file that was written in part as harmless as a damaged one.
std::string scan_file_head(std::string_view body) {
  return fmt::format("scan 1 {:08x}\n", archive::checksum(body));
}

// As in a class file, from which every count and text has come.
void put_number(std::string& out, std::size_t number) {
  out += static_cast<char>(number >> 8);
  out += static_cast<char>(number);
}

void put_text(std::string& out, const std::string& text) {
  put_number(out, text.size());
  out += text;
}

}  // namespace

std::string scan_file_name(const classpath::Source& jar) {
  // A multi-release jar shows other classes to another runtime.
  std::int16_t release = 0;
  for (const auto& entry : jar.entries()) release = std::max(release, entry.release);
  return fmt::format("{:016x}-{}", jar.fingerprint(), release);
}

std::unique_ptr<const Scan> load_scan(const std::filesystem::path& file) try {
  const auto content = std::ostringstream() << std::ifstream(file).rdbuf();
  const std::string_view body = content.view().substr(content.view().find('\n') + 1);
  if (!content.view().starts_with(scan_file_head(body))) return nullptr;
  auto scan = std::make_unique<Scan>();
  for (classfile::Reader in(body); !in.rest().empty();) {
    ClassSummary& type = scan->classes.emplace_back();
    type.name = in.bytes(in.u2());
    type.super_name = in.bytes(in.u2());
    type.is_annotation = in.u2() != 0;
    for (auto* names : {&type.interfaces, &type.annotations, &type.member_annotations}) {
      names->resize(in.u2());
      for (std::string& name : *names) name = in.bytes(in.u2());
    }
  }
  return scan;
} catch (const classfile::FormatError&) {
  return nullptr;
}

void save_scan(const std::filesystem::path& file, const Scan& scan) {
  std::string body;
  for (const ClassSummary& type : scan.classes) {
    put_text(body, type.name);
    put_text(body, type.super_name);
    put_number(body, type.is_annotation ? 1 : 0);
    for (const auto* names : {&type.interfaces, &type.annotations, &type.member_annotations}) {
      put_number(body, names->size());
      for (const std::string& name : *names) put_text(body, name);
    }
  }
  std::error_code ignored;
  std::filesystem::create_directories(file.parent_path(), ignored);
  std::ofstream(file) << scan_file_head(body) << body;
}

}  // namespace cattery::descriptor
