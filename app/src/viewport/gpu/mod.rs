//! Draws a batch with wgpu, inside an egui paint callback.

mod pipelines;
mod renderer;
mod targets;

use std::sync::Arc;

use eframe::egui::mutex::Mutex;
use eframe::egui::{PaintCallback, PaintCallbackInfo, Rect};
use eframe::egui_wgpu::{Callback, CallbackResources, CallbackTrait, ScreenDescriptor};
use eframe::wgpu;

use super::LevelMesh;
use super::batch::Batch;
use renderer::Renderer;

/// One view's GPU resources, which are made when it is first painted.
#[derive(Clone)]
pub(super) struct Gpu {
    target_format: wgpu::TextureFormat,
    renderer: Arc<Mutex<Option<Renderer>>>,
}

impl Gpu {
    pub(super) fn new(target_format: wgpu::TextureFormat) -> Self {
        Self { target_format, renderer: Arc::default() }
    }

    pub(super) fn callback(&self, rect: Rect, level: &LevelMesh, batch: Batch) -> PaintCallback {
        let job = Job { gpu: self.clone(), level: level.clone(), batch: Arc::new(batch) };
        Callback::new_paint_callback(rect, job)
    }
}

struct Job {
    gpu: Gpu,
    level: LevelMesh,
    batch: Arc<Batch>,
}

impl CallbackTrait for Job {
    fn prepare(
        &self,
        device: &wgpu::Device,
        queue: &wgpu::Queue,
        _: &ScreenDescriptor,
        _: &mut wgpu::CommandEncoder,
        _: &mut CallbackResources,
    ) -> Vec<wgpu::CommandBuffer> {
        (self.gpu.renderer.lock())
            .get_or_insert_with(|| Renderer::new(device, self.gpu.target_format))
            .render(device, queue, &self.level, &self.batch);
        Vec::new()
    }

    fn paint(
        &self,
        _: PaintCallbackInfo,
        pass: &mut wgpu::RenderPass<'static>,
        _: &CallbackResources,
    ) {
        if let Some(renderer) = &*self.gpu.renderer.lock() {
            renderer.present(pass);
        }
    }
}
