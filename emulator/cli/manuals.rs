//! `completions` and `man`, both made from the one description of the command line.

use clap::Args;
use clap_complete::Shell;
use clap_mangen::Man;

use crate::failure::Failure;
use crate::files;

#[derive(Args)]
pub struct Arguments {
    /// The shell to complete for
    shell: Shell,
}

pub fn completions(arguments: &Arguments, mut command: clap::Command) -> Result<(), Failure> {
    let (name, mut script) = (command.get_name().to_owned(), Vec::new());
    clap_complete::generate(arguments.shell, &mut command, name, &mut script);
    files::print(&String::from_utf8_lossy(&script))
}

/// One page, with a section for each command, so that there is only one file to install.
pub fn man(command: clap::Command) -> Result<(), Failure> {
    let mut command = command.disable_help_subcommand(true);
    command.build();
    let (top, mut page) = (Man::new(command.clone()), Vec::new());
    let sections =
        [Man::render_title, Man::render_name_section, Man::render_synopsis_section, Man::render_options_section];
    sections.iter().try_for_each(|render| render(&top, &mut page)).map_err(Failure::output)?;
    let mut page = String::from_utf8_lossy(&page).into_owned();

    let leaves = command
        .get_subcommands()
        .flat_map(|one| if one.has_subcommands() { one.get_subcommands().collect() } else { vec![one] });
    for one in leaves {
        let (man, mut text) = (Man::new(one.clone()), Vec::new());
        let sections = [Man::render_synopsis_section, Man::render_description_section, Man::render_options_section];
        sections.iter().try_for_each(|render| render(&man, &mut text)).map_err(Failure::output)?;
        page += &format!(".SH \"{}\"\n", one.get_bin_name().unwrap_or_default().to_uppercase());
        page += &String::from_utf8_lossy(&text).replace("\n.SH ", "\n.SS ");
    }
    files::print(&page)
}
