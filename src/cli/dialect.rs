//! What a user can say about a file, for queries and tables alike.

use clap::Args;

#[derive(Args)]
#[group(id = "dialect")]
pub(super) struct Dialect {
    /// The first row is a header, whatever it looks like
    #[arg(long, conflicts_with = "no_header")]
    header: bool,

    /// The first row is data: the file has no header or title
    #[arg(long)]
    no_header: bool,

    /// A line that starts with `# ` is a comment, even if it looks like a row
    #[arg(long, conflicts_with = "no_comments")]
    comments: bool,

    /// The file has no comments: `#` is text
    #[arg(long)]
    no_comments: bool,
}

impl Dialect {
    pub fn new(header: bool, no_header: bool, comments: bool, no_comments: bool) -> Self {
        Self { header, no_header, comments, no_comments }
    }

    pub fn has_header(&self) -> Option<bool> {
        (self.header || self.no_header).then_some(self.header)
    }

    pub fn has_comments(&self) -> Option<bool> {
        (self.comments || self.no_comments).then_some(self.comments)
    }

    /// Each flag, and whether it was given.
    pub fn flags(&self) -> [(&'static str, bool); 4] {
        [
            ("--header", self.header),
            ("--no-header", self.no_header),
            ("--comments", self.comments),
            ("--no-comments", self.no_comments),
        ]
    }
}
