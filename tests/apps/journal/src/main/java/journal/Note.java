package journal;

import jakarta.persistence.Entity;
import jakarta.persistence.GeneratedValue;
import jakarta.persistence.Id;

@Entity
public class Note {
  @Id @GeneratedValue Long id;
  public String author;
  public String text;
}
