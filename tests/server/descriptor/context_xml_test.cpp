#include <fmt/core.h>

#include "tests/server/descriptor/assembly.h"

namespace cattery::descriptor {
namespace {

class ContextXml : public AssemblyTest {
 protected:
  void write(const std::string& elements, const std::string& attributes = "") {
    war.file("META-INF/context.xml", "<Context " + attributes + ">" + elements + "</Context>");
  }
};

TEST_F(ContextXml, ValuesGiveWayAsTheirOverrideSays) {
  auto entry = [](const std::string& name, const std::string& more) {
    return tag("env-entry", tag("env-entry-name", name) + more);
  };
  war.web_xml(param("context-param", "a", "web") + param("context-param", "b", "web") +
              entry("a", tag("env-entry-value", "web")) + entry("b", tag("lookup-name", "web")) +
              entry("c", tag("env-entry-type", "java.lang.Long")));
  std::string own;
  std::string server;
  for (const char* kind : {"Parameter", "Environment"}) {
    own += fmt::format(R"(<{0} name="a" value="own"/> <{0} name="b" value="own" override="false"/>
                          <{0} name="c" value="own"/> <{0} name="d" value="own" override="false"/>
                          <{0} name="e" value="own"/>)",
                       kind);
    server += fmt::format(
        R"(<{0} name="d" value="server" override="false"/> <{0} name="e" value="server"/>)", kind);
  }
  write(own);
  contexts.defaults = {{"conf/context.xml", tag("Context", server)}};
  WebApp app = assembled();
  EXPECT_EQ(app.context_params,
            (Params{{"a", "web"}, {"b", "own"}, {"c", "own"}, {"d", "server"}, {"e", "server"}}));
  Params values;
  for (const Reference& each : app.references) {
    values[each.name] = each.value.value();
    EXPECT_EQ(each.from_context, each.name != "a");
    EXPECT_EQ(each.lookup_name, std::nullopt);
  }
  EXPECT_EQ(values,
            (Params{{"a", "web"}, {"b", "own"}, {"c", "own"}, {"d", "server"}, {"e", "own"}}));
  EXPECT_EQ(app.references.at(2).type, "java.lang.Long");
}

TEST_F(ContextXml, LiesOverTheServersDefaultsUnlessItOverridesThem) {
  contexts.defaults = {{"conf/context.xml",
                        "<Context crossContext='true' cookies='false'>"
                        "<Resource name='db' url='server'/></Context>"}};
  write("<Resource name='db' url='own'/>", "cookies='true'");
  WebApp app = assembled();
  EXPECT_TRUE(app.context.cross_context);
  EXPECT_TRUE(app.context.cookies);
  EXPECT_EQ(app.context.resources.at(0).attributes.at("url"), "server");
  EXPECT_THAT(app.warnings, ElementsAre(HasSubstr("since conf/context.xml:1 defines \"db\"")));

  contexts.own = {"shop.xml", "<Context override='true'/>"};
  app = assembled();
  EXPECT_FALSE(app.context.cross_context);
  EXPECT_THAT(app.context.resources, IsEmpty());
}

TEST_F(ContextXml, KeepsAPasswordAsItIsAndOutOfTheWarnings) {
  properties["USER"] = "shop";
  write("<Resource name='db' username='${USER}' password=' s3${cr}et '/>");
  WebApp app = assembled();
  EXPECT_EQ(app.context.resources.at(0).attributes,
            (Params{{"username", "shop"}, {"password", " s3${cr}et "}}));
  EXPECT_THAT(app.warnings, ElementsAre(AllOf(HasSubstr("in password that no system property"),
                                              Not(HasSubstr("cr}")))));
}

TEST_F(ContextXml, WarnsOfWhatItIgnores) {
  write(
      "<Manager pathname=''/><Listener className='L'/><WatchedResource>a</WatchedResource>"
      "<Loader loaderClass='L'/><Resources allowLinking='true'>"
      "<PreResources className='a.DirResourceSet' base='/srv' webAppMount='/WEB-INF/../img'/>"
      "</Resources>",
      "path='/x' swallowOutput='true'");
  EXPECT_THAT(
      assembled().warnings,
      ElementsAre(HasSubstr("attribute swallowOutput"), HasSubstr("attribute loaderClass"),
                  HasSubstr("<PreResources> is ignored"), HasSubstr("attribute allowLinking"),
                  HasSubstr("<Manager> is a Tomcat setting"),
                  HasSubstr("<Listener> is a Tomcat setting")));
}

TEST_F(ContextXml, RefusesWhatItCannotHonour) {
  const std::string valve = "<Valve className='org.apache.catalina.valves.RemoteAddrValve' ";
  const std::pair<std::string, const char*> mistakes[] = {
      {valve + "alow='.*'/>", "cannot honour its attribute alow"},
      {valve + "invalidAuthenticationWhenDeny='true'/>", "invalidAuthenticationWhenDeny"},
      {valve + "deny='${BLOCKED}'/>", "without a value"},
      {valve + "denyStatus='200'/>", "from 400 to 599"},
      {"<Valve/>", "needs the attribute className"},
      {"<ResourceLink name='a'/>", "needs the attribute global"},
      {"<ResourceLink name='a' global='b' factory='F'/>", "has a factory"},
      {"<Resource name='a' url='jdbc:x?a=1&b=2'/>", "must be written &amp;"},
      {"<CookieProcessor sameSiteCookies='loose'/>", "Use one of Lax"},
      {"<Loader delegate='maybe'/>", "true or false"},
  };
  for (const auto& [elements, message] : mistakes) {
    write("\n" + elements);
    EXPECT_THAT(error(),
                AllOf(testing::StartsWith("META-INF/context.xml:2: "), HasSubstr(message)));
  }
  write("", "altDDName='/srv/web.xml'");
  EXPECT_THAT(error(), HasSubstr("only WEB-INF/web.xml is read"));
}

TEST_F(ContextXml, AGuardThatIsMisspeltOrMisplacedIsAnError) {
  for (const char* elements :
       {"<valve className='V'/>", "<Value className='org.apache.catalina.valves.RemoteAddrValve'/>",
        "<Resources><Valve className='V'/></Resources>",
        "<Context><Realm className='R'/></Context>",
        "<JarScanner><Valve className='V'/></JarScanner>"}) {
    write(elements);
    EXPECT_THAT(error(), AllOf(HasSubstr("context.xml:1: "), HasSubstr("would guard nothing")))
        << elements;
  }
}

TEST_F(ContextXml, AnAccessLogGuardsNothing) {
  write("<Valve className='org.apache.catalina.valves.AccessLogValve' pattern='common'/>");
  EXPECT_THAT(assembled().warnings, ElementsAre(HasSubstr("logs/access.log")));
}

TEST_F(ContextXml, EachGuardNeedsItsOwnWaiver) {
  write("<Valve className='V' secret='x'/><Realm className='R'><Realm className='Inner'/></Realm>");
  contexts.waived = {"V"};
  EXPECT_THAT(error(), AllOf(HasSubstr("<Realm> R"), Not(HasSubstr("<Valve>"))));
  contexts.waived.emplace_back("R");
  EXPECT_THAT(assembled().warnings,
              ElementsAre(HasSubstr("V is left out"), HasSubstr("R is left out")));
}

}  // namespace
}  // namespace cattery::descriptor
