package cattery.websocket;

import org.glassfish.tyrus.core.TyrusServerEndpointConfigurator;

/** Tyrus's own, under a name that apps can load. The API looks it up through an app's loader. */
public final class DefaultConfigurator extends TyrusServerEndpointConfigurator {}
