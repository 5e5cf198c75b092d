#include "loaders/migration/names.h"

#include <gtest/gtest.h>

namespace cattery::migration {
namespace {

TEST(Names, MoveWhereTheServerSuppliesTheApi) {
  for (const auto& [before, after] : std::initializer_list<std::pair<const char*, const char*>>{
           {"javax.servlet", "jakarta.servlet"},
           {"(Ljavax/servlet/Filter;Ljavax/sql/DataSource;)[Ljavax/el/ELContext;",
            "(Ljakarta/servlet/Filter;Ljavax/sql/DataSource;)[Ljakarta/el/ELContext;"},
           {"import=\"javax.servlet.*,javax.websocket.Session\"",
            "import=\"jakarta.servlet.*,jakarta.websocket.Session\""},
           {"javax/annotation/Resource$AuthenticationType",
            "jakarta/annotation/Resource$AuthenticationType"},
           {"javax.annotation.Resources", "jakarta.annotation.Resources"},
           {"javax.annotation.security.RunAs", "jakarta.annotation.security.RunAs"},
           {"META-INF/services/javax.el.ExpressionFactory",
            "META-INF/services/jakarta.el.ExpressionFactory"},
           {"shaded.javax.el.ELContext", "shaded.jakarta.el.ELContext"},
           {"caf\xe9 javax.servlet\x82\xa0", "caf\xe9 jakarta.servlet\x82\xa0"},
       }) {
    EXPECT_EQ(move_names(before), after);
  }
}

TEST(Names, StayOtherwise) {
  for (const char* name : {"",
                           "javax",
                           "javax.",
                           "javax.elements",
                           "javax.servlets",
                           "javax.annotation",
                           "javax.annotation.processing.Generated",
                           "javax/annotation/Nonnull",
                           "javax.annotation.concurrent.Immutable",
                           "javax.annotation.meta.When",
                           "javax.transaction.xa.Xid",
                           "javax.sql.DataSource",
                           "javax.naming.Context",
                           "javax.security.auth.Subject",
                           "javax.persistence.Entity",
                           "javax.mail.Session",
                           "javax.xml.bind.JAXB",
                           "javax.inject.Inject",
                           "/WEB-INF/lib/javax.servlet.jsp.jstl-1.2.jar",
                           "http://java.sun.com/jsp/jstl/core"}) {
    EXPECT_EQ(move_names(name), std::nullopt) << name;
  }
}

}  // namespace
}  // namespace cattery::migration
