#pragma once

#include "server/unload/remains.h"

namespace cattery::unload::repairs {

// For the static fields that apps can reach in the JSP API and in Tomcat's utilities.
void release_jasper(Remains& remains);

}  // namespace cattery::unload::repairs
