package ledger;

import jakarta.persistence.EntityManager;
import jakarta.persistence.PersistenceContext;
import jakarta.persistence.criteria.CriteriaBuilder;
import jakarta.persistence.criteria.CriteriaQuery;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.transaction.annotation.Transactional;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;

@RestController
public class LedgerController {
  @PersistenceContext private EntityManager database;

  @Value("${release}")
  private String release;

  @PostMapping("/entries")
  @Transactional
  public String book(@RequestParam long amount) {
    Entry entry = new Entry();
    entry.amount = amount;
    database.persist(entry);
    CriteriaBuilder criteria = database.getCriteriaBuilder();
    CriteriaQuery<Long> sum = criteria.createQuery(Long.class);
    sum.select(criteria.sum(sum.from(Entry.class).get("amount")));
    long total = database.createQuery(sum).getSingleResult();
    return "release " + release + " total " + total + "\n";
  }
}
