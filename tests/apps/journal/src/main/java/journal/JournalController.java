package journal;

import java.security.Principal;
import org.springframework.stereotype.Controller;
import org.springframework.ui.Model;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestParam;

@Controller
class JournalController {
  private final Notes notes;

  JournalController(Notes notes) {
    this.notes = notes;
  }

  @GetMapping("/notes")
  String list(Model model) {
    model.addAttribute("notes", notes.findAll());
    return "notes";
  }

  @PostMapping("/notes")
  String add(@RequestParam String text, Principal user) {
    Note note = new Note();
    note.author = user.getName();
    note.text = text;
    notes.save(note);
    return "redirect:/notes";
  }
}
