// Files, read and written with the care that the library takes over its own.
#pragma once

#include <filesystem>
#include <functional>
#include <iosfwd>
#include <string>

namespace shaderlens {

/// A file in UTF-8, UTF-16 or Windows-1252, as UTF-8 without a byte order mark. Throws Error,
/// naming the cause, if it cannot be read or is over the limit on size.
std::string read_text(const std::filesystem::path& path);

/// Replaces a file with what `write` puts on the stream, whole or not at all, even if the process
/// is killed. The file keeps its permissions, and a link to it stays a link. A pipe or device is
/// written as it is. Throws Error, naming the cause, on failure.
void write_whole(const std::filesystem::path& path,
                 const std::function<void(std::ostream&)>& write);

/// Throws Error, naming the cause, as soon as standard output takes no more.
void write_standard_output(const std::function<void(std::ostream&)>& write);

/// Whether `path` is `folder` or within it, once links are followed. Neither has to exist.
bool is_within(const std::filesystem::path& path, const std::filesystem::path& folder);

/// From now on the process keeps a list of the files that the library reads, so that a command can
/// refuse to write over them.
void track_reads();

/// Stops adding to that list. It is for a server, which reads files without end.
void stop_tracking_reads();

/// Adds a file to that list. It does nothing before track_reads(), or for what is no regular file.
void note_read(const std::filesystem::path& path);

/// Whether the file is on the list, under this or any other name.
bool was_read(const std::filesystem::path& path);

/// Has SIGINT, SIGTERM, SIGHUP and SIGPIPE end the process only once a save that is under way is
/// done, and the library's temporary folders are removed. It is for main(), to call once.
void clean_up_on_signals();

}  // namespace shaderlens
