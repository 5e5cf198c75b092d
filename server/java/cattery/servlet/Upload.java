package cattery.servlet;

import jakarta.servlet.MultipartConfigElement;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** A multipart body, which the host takes apart. If that fails, each use fails in the same way. */
final class Upload {
  private final List<UploadedPart> parts = new ArrayList<>();
  private IOException broken;
  private BadRequest refused;

  Upload(Cycle cycle, MultipartConfigElement config, Charset charset) {
    try {
      Path folder = Files.createDirectories(cycle.app().tempFolder().resolve(config.getLocation()));
      Unpacker in = new Unpacker(read(cycle, folder, config));
      int status = in.nextInt();
      if (status == HttpServletResponse.SC_INTERNAL_SERVER_ERROR) {
        broken = new IOException(in.nextText());
      } else if (status == HttpServletResponse.SC_REQUEST_ENTITY_TOO_LARGE) {
        refused = BadRequest.tooLarge("The upload", in.nextText());
      } else if (status != HttpServletResponse.SC_OK) {
        refused = new BadRequest(in.nextText());
      }
      while (in.hasMore()) {
        parts.add(new UploadedPart(in, charset, folder));
      }
    } catch (IOException e) {
      broken = e;
    }
  }

  private static byte[] read(Cycle cycle, Path folder, MultipartConfigElement config)
      throws IOException {
    Limits limits = cycle.app().settings().limits();
    try {
      Background.stepAside();
      return Exchange.readParts(
          cycle.id(),
          folder.toString(),
          config.getMaxFileSize(),
          config.getMaxRequestSize(),
          Math.max(0, config.getFileSizeThreshold()),
          limits.formSize(),
          limits.parts(),
          limits.partHeaderSize());
    } catch (IOException e) {
      cycle.connectionFailed(e);
      throw e;
    } finally {
      Background.stepBack();
    }
  }

  List<UploadedPart> parts() throws IOException {
    if (broken != null) {
      throw broken;
    }
    if (refused != null) {
      throw refused;
    }
    return parts;
  }

  void addFields(Parameters parameters, Charset charset) throws IOException {
    for (UploadedPart part : parts()) {
      if (part.getSubmittedFileName() == null) {
        parameters.add(part.getName(), part.text(charset));
      }
    }
  }

  void delete(AppLog log) {
    parts.forEach(part -> log.attempt(part, "delete", part::delete));
  }
}
