#pragma once

#include "CoreMinimal.h"
#include "Engine/EngineBaseTypes.h"
#include "Subsystems/WorldSubsystem.h"
#include "FootworkSubsystem.generated.h"

class AActor;
class FFootworkTrace;

/** Keeps one trace for as long as its world lives, whichever pawns come and go. */
UCLASS()
class UFootworkSubsystem : public UWorldSubsystem
{
	GENERATED_BODY()

public:
	/** Null if the actor's world does not record. */
	static FFootworkTrace* TraceOf(const AActor* Actor);

	virtual bool ShouldCreateSubsystem(UObject* Outer) const override;
	virtual void Initialize(FSubsystemCollectionBase& Collection) override;
	virtual void Deinitialize() override;

protected:
	virtual bool DoesSupportWorldType(const EWorldType::Type WorldType) const override;

private:
	void AfterActorsTick(UWorld* World, ELevelTick TickType, float DeltaSeconds);

	TSharedPtr<FFootworkTrace> Trace;
	FDelegateHandle TickHandle;
};
