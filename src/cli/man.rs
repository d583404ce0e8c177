//! `tickscope man`.

use std::io;

use clap::CommandFactory;

use super::args::Cli;

/// One page for the command and all its subcommands.
pub fn write(out: &mut dyn io::Write) -> io::Result<()> {
    let mut command = Cli::command().disable_help_subcommand(true);
    command.build();
    let page = clap_mangen::Man::new(command.clone());
    page.render_title(out)?;
    page.render_name_section(out)?;
    page.render_synopsis_section(out)?;
    page.render_description_section(out)?;
    page.render_options_section(out)?;
    for subcommand in command.get_subcommands() {
        let (page, mut text) = (clap_mangen::Man::new(subcommand.clone()), Vec::new());
        page.render_synopsis_section(&mut text)?;
        page.render_description_section(&mut text)?;
        page.render_options_section(&mut text)?;
        let heading = format!(".SH \"TICKSCOPE {}\"", subcommand.get_name().to_uppercase());
        let text = String::from_utf8_lossy(&text).replace(".SH DESCRIPTION", ".PP").replace(".SH OPTIONS", ".PP");
        out.write_all(text.replace(".SH SYNOPSIS", &heading).as_bytes())?;
    }
    let mut examples = Vec::new();
    page.render_extra_section(&mut examples)?;
    out.write_all(String::from_utf8_lossy(&examples).replace(".SH EXTRA", ".SH EXAMPLES\n.nf").as_bytes())
}
