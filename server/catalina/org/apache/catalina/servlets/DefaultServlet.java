package org.apache.catalina.servlets;

import cattery.catalina.AppFiles;
import cattery.catalina.FileOptions;
import jakarta.servlet.DispatcherType;
import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;

/** Cattery's servlet for static files, under the name that descriptors written for Tomcat use. */
public class DefaultServlet extends HttpServlet {
  private static final long serialVersionUID = 1;

  /** What the init parameter says. It is here for subclasses to read. */
  protected boolean listings;

  /** What the init parameter says, or null. */
  protected String fileEncoding;

  private transient AppFiles files;
  private transient FileOptions options;

  public DefaultServlet() {}

  @Override
  public void init() throws ServletException {
    files = (AppFiles) getServletContext().getAttribute(AppFiles.class.getName());
    options = FileOptions.read(getServletConfig());
    listings = options.listing() != null;
    fileEncoding = getInitParameter("fileEncoding");
  }

  /** The file to send, from the app's root. */
  protected String getRelativePath(HttpServletRequest request) {
    return getRelativePath(request, false);
  }

  /** The same; the path of the app itself, without a slash, is empty if that is allowed. */
  protected String getRelativePath(HttpServletRequest request, boolean allowEmptyPath) {
    String path = AppFiles.pathOf(request);
    return path.isEmpty() && !allowEmptyPath ? "/" : path;
  }

  /** Sends the file that {@link #getRelativePath} names. The request's method decides the rest. */
  protected void serveResource(
      HttpServletRequest request, HttpServletResponse response, boolean content, String encoding)
      throws IOException, ServletException {
    if (files == null) {
      throw new ServletException(getClass().getName() + " must call super.init() in its init()");
    }
    // A subclass may override either method, and only this one tells the app's path from its root.
    String exact = getRelativePath(request, true);
    String path = exact.isEmpty() ? exact : getRelativePath(request);
    files.serve(
        request, response, path.isEmpty() || path.startsWith("/") ? path : "/" + path, options);
  }

  @Override
  protected void service(HttpServletRequest request, HttpServletResponse response)
      throws ServletException, IOException {
    DispatcherType type = request.getDispatcherType();
    if (type == DispatcherType.ERROR || type == DispatcherType.INCLUDE) {
      doGet(request, response);
    } else {
      super.service(request, response);
    }
  }

  @Override
  protected void doGet(HttpServletRequest request, HttpServletResponse response)
      throws IOException, ServletException {
    serveResource(request, response, true, fileEncoding);
  }

  @Override
  protected void doHead(HttpServletRequest request, HttpServletResponse response)
      throws IOException, ServletException {
    serveResource(request, response, false, fileEncoding);
  }

  @Override
  protected void doPost(HttpServletRequest request, HttpServletResponse response)
      throws IOException, ServletException {
    doGet(request, response);
  }

  @Override
  protected void doOptions(HttpServletRequest request, HttpServletResponse response)
      throws IOException, ServletException {
    response.setHeader(
        "Allow", options.postAsGet() ? "GET, HEAD, POST, OPTIONS" : "GET, HEAD, OPTIONS");
  }

  @Override
  protected void doPut(HttpServletRequest request, HttpServletResponse response)
      throws IOException, ServletException {
    refuseMethod(request, response);
  }

  @Override
  protected void doDelete(HttpServletRequest request, HttpServletResponse response)
      throws IOException, ServletException {
    refuseMethod(request, response);
  }

  @Override
  protected void doTrace(HttpServletRequest request, HttpServletResponse response)
      throws IOException, ServletException {
    refuseMethod(request, response);
  }

  private void refuseMethod(HttpServletRequest request, HttpServletResponse response)
      throws IOException, ServletException {
    doOptions(request, response);
    response.sendError(HttpServletResponse.SC_METHOD_NOT_ALLOWED);
  }
}
