package cattery.servlet;

import jakarta.servlet.ServletException;
import java.lang.reflect.InvocationTargetException;
import org.apache.tomcat.InstanceManager;

/** Makes pages and tag handlers for Jasper, as the app's other components are made. */
record PageInstances(Instances instances, ClassLoader appLoader) implements InstanceManager {
  @Override
  public Object newInstance(Class<?> type) throws InvocationTargetException {
    try {
      return instances.make(type);
    } catch (ServletException e) {
      throw new InvocationTargetException(e);
    }
  }

  @Override
  public Object newInstance(String name) throws InvocationTargetException, ClassNotFoundException {
    return newInstance(name, appLoader);
  }

  @Override
  public Object newInstance(String name, ClassLoader loader)
      throws InvocationTargetException, ClassNotFoundException {
    return newInstance(loader.loadClass(name));
  }

  @Override
  public void newInstance(Object made) throws InvocationTargetException {
    try {
      instances.prepare(made);
    } catch (ServletException e) {
      throw new InvocationTargetException(e);
    }
  }

  @Override
  public void destroyInstance(Object instance) {
    instances.dispose(instance);
  }
}
