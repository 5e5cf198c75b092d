package cattery.servlet;

import jakarta.servlet.descriptor.JspConfigDescriptor;
import jakarta.servlet.descriptor.JspPropertyGroupDescriptor;
import jakarta.servlet.descriptor.TaglibDescriptor;
import java.util.ArrayList;
import java.util.Collection;

/** The jsp-config of an app's descriptors. Every collection that it returns is a copy. */
record PageConfig(Tree model) implements JspConfigDescriptor {
  @Override
  public Collection<TaglibDescriptor> getTaglibs() {
    return new ArrayList<>(model.trees("taglibs").stream().map(Taglib::new).toList());
  }

  @Override
  public Collection<JspPropertyGroupDescriptor> getJspPropertyGroups() {
    return new ArrayList<>(model.trees("property_groups").stream().map(Group::new).toList());
  }

  private record Taglib(Tree model) implements TaglibDescriptor {
    @Override
    public String getTaglibURI() {
      return model.text("uri");
    }

    @Override
    public String getTaglibLocation() {
      return model.text("location");
    }
  }

  private record Group(Tree model) implements JspPropertyGroupDescriptor {
    @Override
    public Collection<String> getUrlPatterns() {
      return new ArrayList<>(model.texts("url_patterns"));
    }

    @Override
    public Collection<String> getIncludePreludes() {
      return new ArrayList<>(model.texts("include_preludes"));
    }

    @Override
    public Collection<String> getIncludeCodas() {
      return new ArrayList<>(model.texts("include_codas"));
    }

    @Override
    public String getElIgnored() {
      return model.text("el_ignored");
    }

    @Override
    public String getErrorOnELNotFound() {
      return model.text("error_on_el_not_found");
    }

    @Override
    public String getPageEncoding() {
      return model.text("page_encoding");
    }

    @Override
    public String getScriptingInvalid() {
      return model.text("scripting_invalid");
    }

    @Override
    public String getIsXml() {
      return model.text("is_xml");
    }

    @Override
    public String getDeferredSyntaxAllowedAsLiteral() {
      return model.text("deferred_syntax_allowed_as_literal");
    }

    @Override
    public String getTrimDirectiveWhitespaces() {
      return model.text("trim_directive_whitespaces");
    }

    @Override
    public String getDefaultContentType() {
      return model.text("default_content_type");
    }

    @Override
    public String getBuffer() {
      return model.text("buffer");
    }

    @Override
    public String getErrorOnUndeclaredNamespace() {
      return model.text("error_on_undeclared_namespace");
    }
  }
}
