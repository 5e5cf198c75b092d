package cattery.servlet;

/** The section "limits" of an app's configuration, as far as it is about requests. */
record Limits(int parameters, int formSize, int parts, int partHeaderSize, int sessions) {
  Limits(Tree config) {
    this(
        config.number("parameters").intValue(),
        (int) Math.min(config.number("form_size"), Integer.MAX_VALUE - 1),
        config.number("parts").intValue(),
        config.number("part_header_size").intValue(),
        config.number("sessions").intValue());
  }
}
