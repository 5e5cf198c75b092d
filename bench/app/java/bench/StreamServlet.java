package bench;

import jakarta.servlet.annotation.WebServlet;
import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.io.OutputStream;

/** Sends as many bytes as it is asked for, and counts those that it is sent. */
@WebServlet("/stream")
public class StreamServlet extends HttpServlet {
  private static final long serialVersionUID = 1;

  @Override
  protected void doGet(HttpServletRequest request, HttpServletResponse response)
      throws IOException {
    long size = Long.parseLong(request.getParameter("bytes"));
    response.setContentType("application/octet-stream");
    response.setContentLengthLong(size);
    OutputStream body = response.getOutputStream();
    byte[] block = new byte[64 * 1024];
    for (long left = size; left > 0; left -= block.length) {
      body.write(block, 0, (int) Math.min(left, block.length));
    }
  }

  @Override
  protected void doPut(HttpServletRequest request, HttpServletResponse response)
      throws IOException {
    long size = request.getInputStream().transferTo(OutputStream.nullOutputStream());
    response.setContentType("text/plain");
    response.getWriter().print(size);
  }
}
