package cattery.loader;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.logging.Formatter;
import java.util.logging.Handler;
import java.util.logging.Level;
import java.util.logging.LogRecord;
import java.util.logging.SimpleFormatter;

/** Writes records to the server's log, under the name of the app whose thread this is. */
class ServerLogHandler extends Handler {
  private static final Formatter MESSAGES = new SimpleFormatter();

  @Override
  public void publish(LogRecord record) {
    WebappClassLoader app = WebappClassLoader.current();
    publish(app == null ? null : app.logs().app(), record);
  }

  final void publish(String app, LogRecord record) {
    if (!isLoggable(record)) {
      return;
    }
    int level = record.getLevel().intValue();
    StringWriter text = new StringWriter();
    if (level < Level.INFO.intValue()) {
      text.append(record.getLevel().getName()).append(' ');
    }
    if (record.getLoggerName() != null && !record.getLoggerName().isEmpty()) {
      text.append(record.getLoggerName()).append(": ");
    }
    text.append(MESSAGES.formatMessage(record));
    if (record.getThrown() != null) {
      record.getThrown().printStackTrace(new PrintWriter(text.append('\n')));
    }
    ServerLog.write(level, app, text.toString().stripTrailing());
  }

  @Override
  public void flush() {}

  @Override
  public void close() {}
}
