//! One match of a game, as a pure state machine.

use std::borrow::Cow;

use crate::course::CourseView;
use crate::digest::Digest;
use crate::scene::Scene;
use crate::score::Score;

/// An action in the one spelling that logs hold.
pub type Action = Cow<'static, str>;

/// What became of one seat's action.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Effect {
    /// It was carried out.
    #[default]
    Done,
    /// The board stopped it, and would again.
    Blocked,
    /// A rival stopped it, and may move away.
    BlockedByRival,
}

/// The state of one match.
pub trait Play: Send {
    /// Appends the start message's `setup`, as JSON.
    fn setup(&self, out: &mut Vec<u8>);

    /// Whether `seat` still plays.
    fn is_live(&self, seat: usize) -> bool;

    /// Whether `seat` is asked for an action in the next step. Only a live seat can be. Unless the
    /// game has turns, they all are.
    fn is_to_move(&self, seat: usize) -> bool {
        self.is_live(seat)
    }

    /// Appends what `seat` can see now, as JSON.
    fn view(&self, seat: usize, out: &mut Vec<u8>);

    /// Reads a bot's reply, or returns `None` if it is no action of this game.
    fn action(&self, reply: &str) -> Option<Action>;

    /// The same for a reply from `seat`, in a game whose seats have different actions.
    fn action_of(&self, _seat: usize, reply: &str) -> Option<Action> {
        self.action(reply)
    }

    /// What a step message offers `seat` beside its view, in an outside game.
    fn choices(&self, _seat: usize) -> Option<&Choices> {
        None
    }

    /// Plays one step. `order` lists the seats that act; `actions` and `effects` are by seat.
    fn step(&mut self, order: &[usize], actions: &[Option<Action>], effects: &mut [Effect]);

    /// Takes a forfeited bot off the board.
    fn remove(&mut self, seat: usize);

    /// How `seat` has done so far.
    fn result(&self, seat: usize) -> SeatResult;

    /// In solo play, the fewest actions that could have done what the bot did or was asked to do.
    /// It may take a search, so it is apart from [`Play::result`].
    fn fewest_actions(&self) -> Option<u64> {
        None
    }

    /// Why the game is over, if it is, as a word for the log.
    fn ending(&self) -> Option<&'static str>;

    /// Mixes in everything that a step can change.
    fn digest(&self, digest: &mut Digest);

    /// What a viewer draws now.
    fn scene(&self) -> Scene;

    /// A copy, from which a replay can seek.
    fn duplicate(&self) -> Box<dyn Play>;

    /// An optional part: the view that file bots read.
    fn course_view(&self) -> Option<&dyn CourseView> {
        None
    }

    /// An optional part: the puzzle as a one-shot solver meets it.
    fn one_shot(&self) -> Option<&dyn OneShot> {
        None
    }
}

/// What a seat of an outside game may do in one step.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Choices {
    /// The legal actions, if the game lists them.
    pub actions: Option<Vec<String>>,
    /// What is played if the seat is late or its action is illegal, if the game says.
    pub default_action: Option<String>,
}

/// How one seat has done.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct SeatResult {
    /// The score shown to people. More is better.
    pub score: Score,
    /// What separates equal scores, in a game that has such a thing. More is better.
    pub tie_break: Option<i64>,
    /// What ranks the seats, compared in order. More is better.
    pub merit: [i64; 2],
    /// Why the game's rules put the seat out, if they did. It completes the sentence "it …".
    pub elimination: Option<String>,
}

/// A puzzle that one run of a program can answer.
pub trait OneShot {
    /// What the solver is asked. Without a `form`, the map is as the organiser gave it.
    fn question(&self, form: Option<MapForm>) -> Question;

    /// The actions that the solver's output comes to, if it holds an answer.
    fn read_answer(&self, output: &str) -> Option<Vec<String>>;
}

/// A way of writing a puzzle's map.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize, schemars::JsonSchema,
)]
#[serde(rename_all = "lowercase")]
pub enum MapForm {
    /// Rows of ASCII characters, and nothing else.
    Plain,
    /// The same, under three header lines.
    Header,
    /// Rows of emoji.
    Emoji,
    /// A list of lists of emoji, in single quotes.
    Matrix,
    /// The same in double quotes.
    Json,
}

impl MapForm {
    /// Its name in `bot.toml`.
    pub fn name(self) -> &'static str {
        match self {
            MapForm::Plain => "plain",
            MapForm::Header => "header",
            MapForm::Emoji => "emoji",
            MapForm::Matrix => "matrix",
            MapForm::Json => "json",
        }
    }
}

/// What a one-shot solver is given.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Question {
    /// The text of the file that `{map}` names.
    pub map: String,
    /// The value of `{k}`.
    pub count: Option<usize>,
}
