// The files that a request may write.
#pragma once

#include "app/commands/request.h"
#include "app/scan/export.h"

namespace phantomscope::app {

/// Throws InputError unless --force allows this file to be replaced.
void requireForce(const Request& request, const std::filesystem::path& existing);
/// Throws InputError if it would replace a file without --force, or one that the request has read at all.
ExportPlan planOutput(const Request& request, const ImageStream& stream, gpu::Precision precision);

/// Throws InputError unless the request's output may be written as a table, which `what` names.
void checkTableOutput(const Request& request, std::string_view what);
void writeTableOutput(const Request& request, std::string_view text);

/// Computes the images and writes them as planned. The request is told of any note on the files.
ExportResult writeOutput(const Request& request, const ImageStream& stream, const ExportPlan& plan,
                         FallbackProjector& projector, const JobControl& control);

}  // namespace phantomscope::app
