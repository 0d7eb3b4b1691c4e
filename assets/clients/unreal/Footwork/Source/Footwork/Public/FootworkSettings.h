#pragma once

#include "CoreMinimal.h"
#include "Engine/DeveloperSettings.h"
#include "FootworkSettings.generated.h"

/** Project Settings, Plugins, Footwork. They are read when a level begins. */
UCLASS(Config = Game, DefaultConfig, meta = (DisplayName = "Footwork"))
class FOOTWORK_API UFootworkSettings : public UDeveloperSettings
{
	GENERATED_BODY()

public:
	/** A shipping build never records. */
	UPROPERTY(Config, EditAnywhere, Category = Output)
	bool bEnabled = true;

	/** A file under Saved, which is numbered if it exists. If empty, the trace goes to the live link. */
	UPROPERTY(Config, EditAnywhere, Category = Output)
	FString File;

	/** The IPv4 address at which Footwork listens. */
	UPROPERTY(Config, EditAnywhere, Category = Output)
	FString Address = TEXT("127.0.0.1");

	UPROPERTY(Config, EditAnywhere, Category = Output, meta = (ClampMin = 1, ClampMax = 65535))
	int32 Port = 7878;

	/** The game calls Report Hit for every hit, so an attack without one has missed. */
	UPROPERTY(Config, EditAnywhere, Category = Output)
	bool bReportsHits = false;

	/** The bones to send, where a pawn has them. */
	UPROPERTY(Config, EditAnywhere, Category = Pawns)
	TArray<FName> Joints = {TEXT("pelvis"),	 TEXT("thigh_l"), TEXT("calf_l"), TEXT("foot_l"), TEXT("ball_l"),
							TEXT("thigh_r"), TEXT("calf_r"),  TEXT("foot_r"), TEXT("ball_r")};

	/** Collision this near to a pawn is sent. At 0, none is. */
	UPROPERTY(Config, EditAnywhere, Category = Collision, meta = (ClampMin = 0, ClampMax = 10000, Units = "cm"))
	float CollisionRange = 1500;

	/** What blocks the trace channel of this name is traversable. */
	UPROPERTY(Config, EditAnywhere, Category = Collision)
	FName TraversableChannel = TEXT("Traversable");

	/** Sends movable components too, where they are first seen. Traversable ones are always sent. */
	UPROPERTY(Config, EditAnywhere, Category = Collision)
	bool bSendsMovable = false;

	virtual FName GetCategoryName() const override
	{
		return TEXT("Plugins");
	}
};
