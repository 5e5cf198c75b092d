#pragma once

#include <vector>

#include "server/descriptor/catalog.h"
#include "server/descriptor/part.h"

namespace cattery::descriptor {

// Adds a part for each @WebServlet, @WebFilter and @WebListener in `source`, by class name.
// Throws std::runtime_error if one contradicts itself.
void read_annotations(ClassCatalog& catalog, const classpath::Source& source,
                      std::vector<Part>& parts);

// Applies what the servlets' classes carry, however they were declared: @MultipartConfig, @RunAs
// and @DeclareRoles.
void apply_servlet_annotations(ClassCatalog& catalog, WebApp& app);

}  // namespace cattery::descriptor
