#pragma once

#include <filesystem>
#include <memory>
#include <string>

#include "server/descriptor/scan.h"

// Scans as files, so that a jar is scanned once however often it is deployed.
namespace cattery::descriptor {

// The same for copies of a jar on one runtime.
std::string scan_file_name(const classpath::Source& jar);

// Null if the file is absent, damaged or of another format.
std::unique_ptr<const Scan> load_scan(const std::filesystem::path& file);
// A failure costs only a later scan, and is not reported.
void save_scan(const std::filesystem::path& file, const Scan& scan);

}  // namespace cattery::descriptor
