//! What the motion and compare screens take from the model for the panels that they share.

use crate::dashboard::{
    model::Model,
    panels::{
        histograms::Figures,
        status::{Status, Topic},
    },
};

pub fn status<'a>(model: &'a Model, topic: Topic<'a>) -> Status<'a> {
    Status {
        scope: model.measures.scope,
        replay: model.replay(),
        connection: model.connection.as_ref(),
        fps: model.fps(),
        rates: model.measures.rates,
        topic,
        load: model.load(),
        tick_cost: model.simulation.tick_cost,
        is_paused: model.is_paused(),
        recorded: model.live().and_then(|live| live.recorded),
    }
}

/// The focused lane's, once they have been measured.
pub fn figures(model: &Model) -> Option<Figures<'_>> {
    Some(Figures {
        tally: model.measures.tally(model.focused()),
        scales: model.measures.scales?,
        subject: &model.focused().subject,
        output: model.output_basis(),
        frames: model.window_name(),
        lane: (model.simulation.lanes.len() > 1).then(|| model.focus()),
        is_live: model.live().is_some(),
    })
}
