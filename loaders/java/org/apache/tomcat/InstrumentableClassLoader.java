package org.apache.tomcat;

import java.lang.instrument.ClassFileTransformer;

/** What weavers that were written for Tomcat cast an app's loader to. */
public interface InstrumentableClassLoader {
  /** From now on it gets each class that the loader reads, after those that were added earlier. */
  void addTransformer(ClassFileTransformer transformer);

  /** Classes that it has changed stay as they are. */
  void removeTransformer(ClassFileTransformer transformer);

  /** A new loader over the same files, in which a weaver can look at classes as they are stored. */
  ClassLoader copyWithoutTransformers();
}
