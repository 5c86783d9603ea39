// The arguments that are no buffers, from their texts and back: values, local memory and samplers.
#pragma once

#include "engine/launch/recording.h"
#include "engine/workbench/arguments/array_text.h"

namespace clscope {

// These throw LaunchError.
ValueArgument make_value(std::string_view text, const Parameter& parameter, ArraySources& sources);
LocalArgument make_local(std::string_view text, const Parameter& parameter, const Symbols& symbols);
SamplerArgument make_sampler(std::string_view text);

std::string text_of(const ValueArgument& value);  // "bytes:0000803f"
std::string text_of(const LocalArgument& local);
std::string text_of(const SamplerArgument& sampler);

// "bytes:0000803f" as "1", where that gives the same value again. Any other text as it is.
std::string readable_value(const std::string& text, const Parameter& parameter);

// For a parameter that the driver does not describe, the kind that the text implies.
ParameterKind kind_of_text(std::string_view text);

}  // namespace clscope
