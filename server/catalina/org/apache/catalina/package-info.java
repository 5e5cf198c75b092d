/** Our own classes, under the names by which WARs know Tomcat's. */
package org.apache.catalina;
