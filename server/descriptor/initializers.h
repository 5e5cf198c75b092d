#pragma once

#include <string>
#include <vector>

#include "server/descriptor/catalog.h"
#include "server/descriptor/web_app.h"

namespace cattery::descriptor {

// The class names in the sources' service files for ServletContainerInitializer, each once.
// Throws std::runtime_error if a line is no class name.
std::vector<std::string> initializer_names(const std::vector<const classpath::Source*>& sources);

// Each with the scanned classes that its @HandlesTypes asks for.
std::vector<Initializer> match_initializers(const std::vector<std::string>& names,
                                            ClassCatalog& catalog);

// The scanned classes that a WebSocket container asks for.
std::vector<std::string> websocket_classes(ClassCatalog& catalog);

// Whether this initializer or listener starts a JSP or WebSocket engine that the app bundles in
// order to run elsewhere. The server's own take their place.
bool starts_bundled_engine(const std::string& class_name);

}  // namespace cattery::descriptor
