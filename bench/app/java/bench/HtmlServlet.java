package bench;

import jakarta.servlet.annotation.WebServlet;
import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.io.PrintWriter;

/** Renders a table of 4 KB in some 350 calls of the writer, as a template does. */
@WebServlet("/html")
public class HtmlServlet extends HttpServlet {
  private static final long serialVersionUID = 1;
  private static final int ROWS = 50;
  private static final String[] NAMES = {"Scratching post", "Basket", "Pâté", "Ball of wool"};

  @Override
  protected void doGet(HttpServletRequest request, HttpServletResponse response)
      throws IOException {
    response.setContentType("text/html;charset=UTF-8");
    PrintWriter page = response.getWriter();
    page.println("<!DOCTYPE html><html><head><title>Catalog</title></head><body><table>");
    for (int row = 0; row < ROWS; row++) {
      page.write("<tr><td class=\"id\">");
      page.print(row);
      page.write("</td><td class=\"name\">");
      page.print(NAMES[row % NAMES.length]);
      page.write("</td><td>");
      page.print(1000 + row * 37);
      page.println(" cents</td></tr>");
    }
    page.println("</table></body></html>");
  }
}
