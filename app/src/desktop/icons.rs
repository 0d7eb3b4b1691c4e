//! Icons are painted, since the built-in fonts have few that match each other.

use eframe::egui::{Color32, Painter, Pos2, Shape, Stroke, vec2};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Icon {
    First,
    Back,
    Play,
    Pause,
    Forward,
    Last,
    Reset,
    Tick,
    Cross,
    Dash,
    Dot,
    Disc,
    Diamond,
    Pointer,
    Opened,
    Up,
}

impl Icon {
    /// About 12 points across.
    pub(super) fn paint(self, painter: &Painter, centre: Pos2, color: Color32) {
        let place = |points: &[(f32, f32)]| -> Vec<Pos2> {
            points.iter().map(|&(x, y)| centre + vec2(x, y)).collect()
        };
        let line = |points: &[_]| Shape::line(place(points), Stroke::new(1.6, color));
        let fill = |points: &[_]| Shape::convex_polygon(place(points), color, Stroke::NONE);
        let bar = |x: f32, half: f32| {
            fill(&[(x - half, -5.0), (x + half, -5.0), (x + half, 5.0), (x - half, 5.0)])
        };
        painter.extend(match self {
            Self::First => vec![bar(-4.0, 1.0), fill(&[(5.0, -5.0), (5.0, 5.0), (-3.0, 0.0)])],
            Self::Last => vec![bar(4.0, 1.0), fill(&[(-5.0, 5.0), (-5.0, -5.0), (3.0, 0.0)])],
            Self::Back => vec![line(&[(2.5, -5.0), (-2.5, 0.0), (2.5, 5.0)])],
            Self::Forward => vec![line(&[(-2.5, -5.0), (2.5, 0.0), (-2.5, 5.0)])],
            Self::Play => vec![fill(&[(-4.0, 6.0), (-4.0, -6.0), (6.0, 0.0)])],
            Self::Pause => vec![bar(-3.0, 1.5), bar(3.0, 1.5)],
            Self::Reset => {
                let turn = (0..=12).map(|step| (-2.3 + 0.42 * step as f32).sin_cos());
                let arc: Vec<_> = turn.map(|(sin, cos)| (4.5 * cos, 4.5 * sin)).collect();
                vec![line(&arc), fill(&[(-5.5, -6.0), (-0.5, -1.0), (-5.5, -1.0)])]
            }
            Self::Tick => vec![line(&[(-4.5, 0.0), (-1.5, 3.5), (4.5, -3.5)])],
            Self::Cross => {
                vec![line(&[(-3.5, -3.5), (3.5, 3.5)]), line(&[(-3.5, 3.5), (3.5, -3.5)])]
            }
            Self::Dash => vec![line(&[(-3.0, 0.0), (3.0, 0.0)])],
            Self::Dot => vec![Shape::circle_filled(centre, 1.8, color)],
            Self::Disc => vec![Shape::circle_filled(centre, 4.0, color)],
            Self::Diamond => vec![fill(&[(0.0, -5.0), (5.0, 0.0), (0.0, 5.0), (-5.0, 0.0)])],
            Self::Pointer => vec![fill(&[(-2.5, 4.0), (-2.5, -4.0), (3.5, 0.0)])],
            Self::Up => vec![fill(&[(4.0, 2.5), (-4.0, 2.5), (0.0, -3.5)])],
            Self::Opened => vec![fill(&[(-4.0, -2.5), (4.0, -2.5), (0.0, 3.5)])],
        });
    }
}
