package cattery.servlet;

import java.util.Map;

/**
 * What the host decides for an app. {@code site} is the app's id there, which finds nothing once
 * the app has stopped. A path is decoded and starts at the app's root, unless it is called raw.
 */
final class Host {
  static final int INFO = 0;
  static final int WARNING = 1;
  static final int ERROR = 2;

  private Host() {}

  static native void log(int level, String app, String message);

  /** All that the calling thread uses is charged to the app. */
  static native void dedicateThread(String app);

  static native byte[] errorPage(int status, String message);

  /** Null if the path is suspicious or climbs out of the root. */
  static native String canonicalPath(String raw);

  static native String encodePath(String path);

  static native boolean isUrlPattern(String pattern);

  static native void setMappings(long site, Map<String, Object> mappings);

  static native void setConstraints(long site, Map<String, Object> constraints);

  /** The position of the constraints' pattern that matches best; -1 if none does. */
  static native int constraintAt(long site, String path);

  /** The ordinal of a {@link Secrets.Verdict}. */
  static native int verifyPassword(String password, String stored, String algorithm);

  static native byte[] route(long site, String path, int dispatcher);

  static native byte[] namedFilters(long site, int servlet, int dispatcher);

  /** The default servlet's answer to a request that has those header {@code fields}. */
  static native byte[] answerFile(
      long site, String method, String fields, String path, String query, int dispatcher);

  /** Where the file or folder is on disk; null if there is none. */
  static native String findResource(long site, String path);

  static native byte[] listResources(long site, String path);

  static native String realPath(long site, String path);

  static native String mediaType(long site, String name);
}
