package cattery.servlet;

import jakarta.servlet.http.Part;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Collection;

/** One part of a multipart body, in memory or in a file that is deleted when the request ends. */
public final class UploadedPart implements Part {
  private final Path folder;
  private final HeaderBlock headers;
  private final String name;
  private final String fileName;
  private final long size;
  private final byte[] content;
  private Path file;
  private boolean temporary;

  UploadedPart(Unpacker in, Charset charset, Path folder) {
    this.folder = folder;
    headers = in.nextHeaders(charset);
    name = new String(in.nextBytes(), charset);
    boolean isUpload = in.nextBoolean();
    Charset fileNameCharset = in.nextBoolean() ? StandardCharsets.UTF_8 : charset;
    byte[] fileNameBytes = in.nextBytes();
    fileName = isUpload ? new String(fileNameBytes, fileNameCharset) : null;
    size = in.nextLong();
    content = in.nextBytes();
    String stored = in.nextText();
    temporary = !stored.isEmpty();
    file = temporary ? Path.of(stored) : null;
  }

  /** For a part that is no upload, and so is in memory. */
  String text(Charset formCharset) {
    String own = getContentType() == null ? null : ContentType.parse(getContentType()).charset();
    return new String(content, own == null ? formCharset : RequestContent.formCharset(own));
  }

  @Override
  public InputStream getInputStream() throws IOException {
    return file == null ? new ByteArrayInputStream(content) : Files.newInputStream(file);
  }

  @Override
  public void write(String target) throws IOException {
    Path destination = folder.resolve(target);
    if (file == null) {
      Files.write(destination, content);
    } else if (temporary) {
      file = Files.move(file, destination, StandardCopyOption.REPLACE_EXISTING);
      temporary = false;
    } else {
      Files.copy(file, destination, StandardCopyOption.REPLACE_EXISTING);
    }
  }

  @Override
  public void delete() throws IOException {
    if (temporary) {
      Files.deleteIfExists(file);
    }
  }

  @Override
  public String getName() {
    return name;
  }

  @Override
  public String getSubmittedFileName() {
    return fileName;
  }

  @Override
  public long getSize() {
    return size;
  }

  @Override
  public String getContentType() {
    return getHeader("Content-Type");
  }

  @Override
  public String getHeader(String header) {
    return headers.first(header);
  }

  @Override
  public Collection<String> getHeaders(String header) {
    return headers.all(header);
  }

  @Override
  public Collection<String> getHeaderNames() {
    return headers.names();
  }
}
