#pragma once

namespace cattery::mapping {

// The values are the ordinals of jakarta.servlet.DispatcherType.
enum class Dispatcher { forward, include, request, async, error };

constexpr unsigned bit(Dispatcher dispatcher) { return 1U << static_cast<unsigned>(dispatcher); }

}  // namespace cattery::mapping
