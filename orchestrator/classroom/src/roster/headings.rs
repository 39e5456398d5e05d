//! The headings that rosters have. Each list has the best first, as [`plain`] gives them.

/// Above a team's id, whether a row is a team or a student.
pub(super) const TEAM: &str = "teamid team group teamname";
/// The same, but only where a row is a student.
pub(super) const STUDENTS_TEAM: &str = "groupname groupcode groups teams teamnumber teamno \
    groupnumber groupno groupid gruppe gruppen groupe groupes équipe grupo grupos equipo nhóm cácnhóm";
/// Under this one, a student may have several, with commas between them.
pub(super) const LIST_OF_GROUPS: &str = "groups gruppen groupes grupos cácnhóm";
pub(super) const TEAM_NAME: &str = "teamname displayname groupname";

/// Where a row is a team.
pub(super) const ROW_ID: &str = "teamid id team group teamname name";
pub(super) const ROW_NAME: &str = "teamname name displayname team group";
const MEMBERS: &str = "members students teammembers";

pub(super) const FULL_NAME: &str = "student studentname fullname họvàtên họtên";
pub(super) const FIRST_NAME: &str = "firstname givenname vorname prénom nombre tên";
pub(super) const LAST_NAME: &str =
    "lastname surname familyname nachname nom nomdefamille apellidos họ";
/// What a student is known by, apart from a plain `id`.
pub(crate) const STUDENT_ID: &str = "canvasuserid studentid idnumber studentnumber sid identifier \
    sisuserid userid matrikelnummer mssv sisloginid loginid login username netid githubusername";
/// Those of them that the institution's own records have.
pub(super) const STUDENT_NUMBER: &str =
    "sisuserid studentid idnumber studentnumber sid userid matrikelnummer mssv";
/// Those of them that a student signs in with.
pub(super) const USERNAME: &str = "sisloginid loginid login username netid";
pub(crate) const EMAIL: &str = "email emailaddress mail emailadresse adressedecourriel \
    direccióndecorreo correo";
pub(super) const ROLE: &str = "role roles";

/// Whether a heading is like `Project team`.
pub(super) fn ends_like_team(heading: &str) -> bool {
    heading.ends_with("team") || heading.ends_with("group")
}

/// Whether a heading is like `Members` or `Student 2`.
pub(super) fn lists_members(heading: &str) -> bool {
    let word = heading.trim_end_matches(|symbol: char| symbol.is_ascii_digit());
    let is_numbered = word != heading && ["member", "student", "teammember"].contains(&word);
    is_numbered || MEMBERS.split_whitespace().any(|known| known == heading)
}

/// A heading without its case, spaces and punctuation.
pub(super) fn plain(heading: &str) -> String {
    let letters = heading.chars().filter(|symbol| symbol.is_alphanumeric());
    letters.flat_map(char::to_lowercase).collect()
}

/// A row's cells, taken as headings.
pub(crate) struct Headings(Vec<String>);

impl Headings {
    pub fn of(cells: &[String]) -> Headings {
        Headings(cells.iter().map(|cell| plain(cell)).collect())
    }

    /// The columns that have one of the `wanted` headings, best first.
    pub fn all<'a>(&'a self, wanted: &'a str) -> impl Iterator<Item = usize> {
        let position = |heading| self.0.iter().position(|cell| cell == heading);
        wanted.split_whitespace().filter_map(position)
    }

    pub fn find(&self, wanted: &str) -> Option<usize> {
        self.all(wanted).next()
    }

    /// The columns that have a student's name, in the order of its parts.
    pub fn students_name(&self) -> Vec<usize> {
        let parts = [FIRST_NAME, LAST_NAME].map(|part| self.find(part));
        let parts: Vec<usize> = parts.into_iter().flatten().collect();
        match self.find(FULL_NAME).or(self.find("name")) {
            Some(whole) if parts.len() < 2 => vec![whole],
            _ => parts,
        }
    }

    /// The columns whose headings pass `test`.
    pub fn all_that(&self, test: fn(&str) -> bool) -> impl Iterator<Item = usize> {
        (0..self.0.len()).filter(move |&column| test(&self.0[column]))
    }

    /// How many of the cells are headings that are known.
    pub fn known(&self) -> usize {
        let lists = [
            ROW_ID,
            STUDENTS_TEAM,
            TEAM_NAME,
            MEMBERS,
            FULL_NAME,
            FIRST_NAME,
            LAST_NAME,
            STUDENT_ID,
            EMAIL,
        ];
        let is_known = |cell: &&String| {
            lists
                .iter()
                .any(|list| list.split_whitespace().any(|heading| heading == *cell))
        };
        self.0.iter().filter(is_known).count()
    }
}
