#include "FootworkSubsystem.h"

#include "Engine/World.h"
#include "EngineUtils.h"
#include "FootworkSettings.h"
#include "GameFramework/DefaultPawn.h"
#include "FootworkTrace.h"

bool UFootworkSubsystem::ShouldCreateSubsystem(UObject* Outer) const
{
#if WITH_FOOTWORK
	return GetDefault<UFootworkSettings>()->bEnabled && Super::ShouldCreateSubsystem(Outer);
#else
	return false;
#endif
}

bool UFootworkSubsystem::DoesSupportWorldType(const EWorldType::Type WorldType) const
{
	return WorldType == EWorldType::Game || WorldType == EWorldType::PIE;
}

void UFootworkSubsystem::Initialize(FSubsystemCollectionBase& Collection)
{
	Super::Initialize(Collection);
	TickHandle = FWorldDelegates::OnWorldPostActorTick.AddUObject(this, &UFootworkSubsystem::AfterActorsTick);
}

void UFootworkSubsystem::Deinitialize()
{
	FWorldDelegates::OnWorldPostActorTick.Remove(TickHandle);
	TickHandle.Reset();
	Trace.Reset();
	Super::Deinitialize();
}

// The trace begins with the first pawn or report, so that a menu makes none.
FFootworkTrace* UFootworkSubsystem::TraceOf(const AActor* Actor)
{
#if WITH_FOOTWORK
	UWorld* World = Actor && IsInGameThread() ? Actor->GetWorld() : nullptr;
	UFootworkSubsystem* Own = World ? World->GetSubsystem<UFootworkSubsystem>() : nullptr;
	// The net mode is not settled until the world has initialized its actors.
	if (Own && Own->TickHandle.IsValid() && World->AreActorsInitialized())
	{
		if (!Own->Trace)
		{
			Own->Trace = MakeShared<FFootworkTrace>(*World);
		}
		return Own->Trace.Get();
	}
#endif
	return nullptr;
}

// Movement and animation are both done by now.
void UFootworkSubsystem::AfterActorsTick(UWorld* World, ELevelTick TickType, float DeltaSeconds)
{
#if WITH_FOOTWORK
	if (World != GetWorld() || World->IsPaused())
	{
		return;
	}
	TArray<APawn*> Present;
	for (TActorIterator<APawn> It(World); It; ++It)
	{
		const bool bIsPooled = It->IsHidden() && !It->GetActorEnableCollision();
		// A default pawn is a free camera, as a spectator is.
		if (It->HasActorBegunPlay() && !bIsPooled && !It->IsA<ADefaultPawn>() && TraceOf(*It))
		{
			Present.Add(*It);
		}
	}
	if (const TSharedPtr<FFootworkTrace> Kept = Trace)
	{
		Kept->Record(Present);
	}
#endif
}
