//! Who has handed something in, as far as the name that a course system gives it shows.

use super::names::is_number;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, strum::Display)]
pub enum CourseSystem {
    Moodle,
    Canvas,
    GitHub,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Identity {
    pub name: String,
    /// The student's identifier, and the system that knows them by it.
    pub id: Option<(CourseSystem, String)>,
}

impl Identity {
    pub fn unknown(name: &str) -> Identity {
        Identity { name: name.to_owned(), id: None }
    }

    /// Reads `Ada Lovelace_101_assignsubmission_file_answer.mc`, and gives the student's own name for the file as well.
    /// A folder's name ends before that. Moodle takes underscores out of the student's name.
    pub fn of_moodle(name: &str) -> Option<(Identity, &str)> {
        let (student, rest) = name.split_once("_assignsubmission_")?;
        let (student, id) = student.rsplit_once('_').filter(|(_, id)| is_number(id))?;
        let identity = Identity { name: student.to_owned(), id: Some((CourseSystem::Moodle, id.to_owned())) };
        Some((identity, rest.split_once('_').map_or("", |(_plugin, file)| file)))
    }

    /// Reads `lovelaceada_LATE_101_5001_answer.mc` in the same way. The second number is the file's. Text that was
    /// typed into Canvas, or a link, has none. An anonymous submission has `anon_` and a code for name and number.
    pub fn of_canvas(name: &str) -> Option<(Identity, &str)> {
        let parts: Vec<_> = name.split('_').collect();
        let rest_from = |at: usize| name.splitn(at + 1, '_').nth(at);
        let file_after = |at: usize| match *parts.get(at + 1)? {
            "text.html" | "link.html" => rest_from(at + 1),
            number => rest_from(at + 2).filter(|_| is_number(number)),
        };
        let late = usize::from(parts[0] == "LATE");
        if parts.get(late) == Some(&"anon") {
            return Some((Identity::unknown(&format!("anon_{}", parts.get(late + 1)?)), file_after(late + 1)?));
        }
        let (at, file) =
            (1..parts.len()).filter(|&at| is_number(parts[at])).find_map(|at| Some((at, file_after(at)?)))?;
        let student = parts[..at].strip_suffix(&["LATE"]).unwrap_or(&parts[..at]).join("_");
        Some((Identity { name: student, id: Some((CourseSystem::Canvas, parts[at].to_owned())) }, file))
    }

    /// Reads `lab-ada`, which `gh classroom clone student-repos` puts in the folder `lab-submissions`.
    pub fn of_github(folder: &str, repository: &str) -> Option<Identity> {
        let login = repository.strip_prefix(folder.strip_suffix("-submissions")?)?.strip_prefix('-')?;
        Some(Identity { name: login.to_owned(), id: Some((CourseSystem::GitHub, login.to_owned())) })
    }

    pub fn id_in(&self, system: CourseSystem) -> Option<&str> {
        self.id.as_ref().filter(|(own, _)| *own == system).map(|(_, id)| id.as_str())
    }

    /// The name, and the identifier if that says more.
    pub fn label(&self) -> String {
        match &self.id {
            Some((_, id)) if *id != self.name => format!("{} ({id})", self.name),
            _ => self.name.clone(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_form_of_name_is_read_and_a_files_own_name_changes_nothing() {
        let read = |name| {
            let (identity, file) = Identity::of_moodle(name).or_else(|| Identity::of_canvas(name))?;
            Some(format!("{}/{file}", identity.label()))
        };
        for (name, meaning) in [
            ("Ada Lovelace_101_assignsubmission_file_", "Ada Lovelace (101)/"),
            ("Ada Lovelace_101_assignsubmission_file", "Ada Lovelace (101)/"),
            (
                "Ada_101_assignsubmission_file_B_2_assignsubmission_file_a.mc",
                "Ada (101)/B_2_assignsubmission_file_a.mc",
            ),
            ("lovelaceada_101_5001_b_2_3_a.mc", "lovelaceada (101)/b_2_3_a.mc"),
            ("lovelaceada_LATE_101_5001_a-1.mc", "lovelaceada (101)/a-1.mc"),
            ("lovelace_ada_101_text.html", "lovelace_ada (101)/text.html"),
            ("LATE_anon_x9Yz1_5001_a.mc", "anon_x9Yz1/a.mc"),
        ] {
            assert_eq!(read(name).as_deref(), Some(meaning));
        }
        assert_eq!(["answer.mc", "lab_2_ada.alg", "", "_", "anon"].map(read), [const { None }; 5]);
    }
}
