//! What a viewer is told about a match before it asks for frames.

use mazearena_games::picture::Picture;
use mazearena_games::scene::Board;
use mazearena_referee::log::MatchResult;
use schemars::JsonSchema;
use serde::Serialize;

use crate::chart::ChartSpan;

/// All that a viewer needs besides the frames.
#[derive(Serialize, JsonSchema)]
pub struct Synopsis {
    pub game: String,
    pub board: BoardLayout,
    /// Steps a second that an audience can follow.
    pub pace: f64,
    /// In seat order.
    pub players: Vec<PlayerName>,
    /// The last step that has a frame so far.
    pub steps: u64,
    /// The `steps` rule.
    pub step_limit: u64,
    /// Absent until the match is over and in sight.
    pub result: Option<MatchResult>,
    /// The result in a sentence.
    pub verdict: Option<String>,
    /// What the result's `tie_break` counts, if the game has one.
    pub tie_break: Option<&'static str>,
    /// The match in at most 500 spans of steps.
    pub chart: Vec<ChartSpan>,
}

/// The board's size and walls, which stay the same all match.
#[derive(Serialize, JsonSchema)]
#[schemars(rename = "Scenery")]
pub struct BoardLayout {
    pub width: u32,
    pub height: u32,
    /// A grid's rows, with `#` for a wall. Absent on open ground, where y goes upwards.
    pub rows: Option<Vec<String>>,
    /// Whether it is an outside game's, so that each frame has a `picture` of all of it. The width
    /// and the height then give only its proportions.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub pictured: bool,
}

impl From<Board> for BoardLayout {
    fn from(board: Board) -> BoardLayout {
        match board {
            Board::Grid(grid) => BoardLayout {
                width: grid.width(),
                height: grid.height(),
                rows: Some(grid.rows()),
                pictured: false,
            },
            Board::Picture(picture) => {
                let [width, height] = proportions(&picture);
                BoardLayout {
                    width,
                    height,
                    rows: None,
                    pictured: true,
                }
            }
            Board::Field { width, height } => BoardLayout {
                width,
                height,
                rows: None,
                pictured: false,
            },
        }
    }
}

fn proportions(picture: &Picture) -> [u32; 2] {
    let Picture::Canvas { size, .. } = picture else {
        return [4, 3];
    };
    let longer = size[0].max(size[1]);
    size.map(|side| (1000.0 * side / longer).ceil() as u32)
}

/// The id and the display name of the bot in a seat.
#[derive(Serialize, JsonSchema)]
#[schemars(rename = "Name")]
pub struct PlayerName {
    pub id: String,
    pub name: String,
}
